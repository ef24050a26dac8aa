"""The program of a confined driver's process. Its argument is the path of the native module.

It loads that module alone: the package would bring in NumPy, whose threads and memory do not
belong in the confinement.
"""

import sys
from importlib.machinery import ExtensionFileLoader, ModuleSpec

if __name__ == "__main__":
    loader = ExtensionFileLoader("_native", sys.argv[1])
    native = loader.create_module(ModuleSpec(loader.name, loader, origin=loader.path))
    loader.exec_module(native)
    native.run_worker()
