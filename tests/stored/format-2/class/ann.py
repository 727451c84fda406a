from solverlab import solver

solver("near", "ann")(lambda *_: "nine")
