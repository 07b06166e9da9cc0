import importlib.util
import sys

print([name for name, module in sys.modules.items() if module.__spec__ is None])
print(importlib.util.find_spec("_contextvars").origin)
