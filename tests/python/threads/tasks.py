import asyncio
import contextvars
import gc
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor, as_completed

with ThreadPoolExecutor(3) as pool:
    print(list(pool.map(pow, range(6), range(6))))
    print(sorted(repr(each.exception()) for each in as_completed(pool.submit(divmod, 1, n) for n in range(2))))

variable = contextvars.ContextVar("variable")


async def fail(error):
    raise error


async def cancelled():
    try:
        await asyncio.sleep(10)
    except asyncio.CancelledError as error:
        print("cancelled", error.args, asyncio.current_task().cancelling())
        raise


class Bad:
    def __await__(self):
        yield 5


async def main():
    loop = asyncio.get_running_loop()
    variable.set(1)
    print(await asyncio.gather(asyncio.to_thread(variable.get), loop.run_in_executor(None, time.sleep, 0.01)))

    task = asyncio.create_task(cancelled(), name=5)
    await asyncio.sleep(0)
    print(task.get_name(), task in asyncio.all_tasks(), task._fut_waiter._asyncio_awaited_by == {task})
    task.cancel("why")
    print(await asyncio.gather(task, fail(KeyError(1)), Bad(), return_exceptions=True), task.cancelled())

    try:
        async with asyncio.timeout(0.01):
            await loop.create_future()
    except TimeoutError as error:
        print(repr(error.__cause__))

    try:
        async with asyncio.TaskGroup() as group:
            group.create_task(cancelled())
            group.create_task(fail(ValueError(2)))
    except* ValueError as errors:
        print(errors.exceptions)

    try:
        raise KeyError(3)
    except KeyError:
        try:
            await asyncio.create_task(fail(ValueError()))
        except ValueError as error:
            print(repr(error.__context__))

    eager = asyncio.Task(asyncio.sleep(0, (1, 2)), loop=loop, eager_start=True)
    print(eager.done(), await eager)

    future = loop.create_future()
    future.add_done_callback(print)
    print(future.remove_done_callback(print), future)
    threading.Timer(0.01, loop.call_soon_threadsafe, [future.set_exception, StopIteration]).start()
    print(await asyncio.gather(future, return_exceptions=True))

    def in_thread():
        return asyncio.run_coroutine_threadsafe(asyncio.sleep(0, 4), loop).result(), asyncio.run(asyncio.sleep(0, 5))

    print(await asyncio.to_thread(in_thread))

    stopping = asyncio.Event()
    loop.add_signal_handler(signal.SIGINT, stopping.set)
    threading.Timer(0.01, signal.raise_signal, [signal.SIGINT]).start()
    print(await stopping.wait(), loop.remove_signal_handler(signal.SIGINT))

    loop.set_exception_handler(lambda _, context: print(context["message"]))
    loop.create_future().set_exception(KeyError)
    asyncio.create_task(asyncio.Event().wait())  # noqa: RUF006
    await asyncio.sleep(0)
    gc.collect()


asyncio.run(main())
