import importlib
import pathlib
import sys
import tempfile
import threading

barrier = threading.Barrier(2)

with tempfile.TemporaryDirectory() as folder:
    sys.path.insert(0, folder)
    sys.dont_write_bytecode = True
    for name, other in ("left", "right"), ("right", "left"):
        source = f"import __main__\n__main__.barrier.wait()\nimport {other}\nvalue = '{name}'"
        pathlib.Path(folder, f"{name}.py").write_text(source)
    pathlib.Path(folder, "slow.py").write_text("import time\nprint('once')\ntime.sleep(0.02)\nvalue = 'slow'")
    importlib.invalidate_caches()

    # A cycle across threads is no deadlock, and no thread sees a module that another has half run.
    for names in ("left", "right"), ("slow", "slow"):
        values = []
        threads = [threading.Thread(target=lambda n=name, v=values: v.append(__import__(n).value)) for name in names]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        print(sorted(values))
