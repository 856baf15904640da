"""Run every module of the package that has a `measure`, or those named on the command line."""

import pkgutil
import sys
from importlib import import_module

import benchmarks
from benchmarks.timing import report

found = [module.name for module in pkgutil.iter_modules(benchmarks.__path__) if not module.name.startswith("_")]
if unknown := set(sys.argv[1:]) - set(found):
    sys.exit(f"there is no benchmark {min(unknown)}")
for name in sys.argv[1:] or found:
    if measure := getattr(import_module(f"benchmarks.{name}"), "measure", None):
        report(measure(), name)
