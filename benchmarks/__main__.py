"""Run every module of the package that has a `measure`, or those named on the command line."""

import pkgutil
import subprocess
import sys
from importlib import import_module

import benchmarks
from benchmarks.timing import report

found = [module.name for module in pkgutil.iter_modules(benchmarks.__path__) if not module.name.startswith("_")]
if unknown := set(sys.argv[1:]) - set(found):
    sys.exit(f"there is no benchmark {min(unknown)}")
if len(names := sys.argv[1:] or found) > 1:
    # A process each: hosting a Behaviour slows py_trees' global blackboard, and so would slow that peer in a later one.
    for name in names:
        subprocess.run([sys.executable, "-m", "benchmarks", name], check=True)
elif measure := getattr(import_module(f"benchmarks.{names[0]}"), "measure", None):
    report(measure(), names[0])
