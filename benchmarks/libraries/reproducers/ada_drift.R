library(ada)
# The five columns take turns, and the coefficient has long settled by round 700.
half <- 1 - 2 * diag(5)
stump <- rpart.control(maxdepth = 1, cp = -1, minsplit = 0, xval = 0, maxsurrogate = 0)
model <- ada(rbind(half, -half), rep(c(1, -1), each = 5), iter = 755, nu = 1, bag.frac = 1, control = stump)
cat(sprintf("gives: alpha = %.3f in round 755\n", model$model$alpha[755]))
cat(sprintf("right: alpha = %.3f in round 755\n", model$model$alpha[700]))
