library(ada)
# Column j is wrong on rows j and 60 + j alone, so round m has odds of 58·2^(m − 1) + 1.
half <- 1 - 2 * diag(60)
stump <- rpart.control(maxdepth = 1, cp = -1, minsplit = 0, xval = 0, maxsurrogate = 0)
model <- ada(rbind(half, -half), rep(c(1, -1), each = 60), iter = 50, nu = 1, bag.frac = 1, control = stump)
cat(sprintf("gives: alpha = %.3f in round 50\n", model$model$alpha[50]))
cat(sprintf("right: alpha = %.3f in round 50\n", log(58 * 2^49 + 1) / 2))
