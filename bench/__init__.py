"""The lab: run, store, analyse, report and gate. Private: import `solverlab` instead."""
