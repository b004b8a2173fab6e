"""Each harness has `check(case)`, which raises if a rule is broken, and `INPUTS`, its files in `fuzz/inputs`."""
