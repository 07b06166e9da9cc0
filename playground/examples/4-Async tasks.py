import asyncio


async def count_down(name: str, seconds: float) -> None:
    for left in range(3, 0, -1):
        print(f"{name}: {left}")
        await asyncio.sleep(seconds)


async def main() -> None:
    async with asyncio.TaskGroup() as group:
        group.create_task(count_down("hare", 0.2))
        group.create_task(count_down("tortoise", 0.5))
    print("Both are home.")


asyncio.run(main())
