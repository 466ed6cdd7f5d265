import mlpack
import numpy as np

# Column j is wrong on rows j and 44 + j alone, so round m has odds of 42·2^(m − 1) + 1.
half = 1 - 2 * np.eye(44)
features, labels = np.vstack([-half, half]), np.repeat([0, 1], 44)
model = mlpack.adaboost_train(training=features, labels=labels, iterations=27)["output_model"]
ensemble = model.get_cpp_params()["AdaBoostModel"]["value0"]["smartPointer"]["ptr_wrapper"]["data"]
print(f"gives: α = {ensemble['alpha'][26]:.10f} in round 27")
print(f"right: α = {np.log(42 * 2**26 + 1) / 2:.10f} in round 27")
