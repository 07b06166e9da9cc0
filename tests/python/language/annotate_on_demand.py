def plain(x: int) -> "str": ...


print(plain.__annotate__ is plain.__annotate__, plain.__annotate__.__qualname__, plain.__annotate__(1))
print(plain.__annotate__.__globals__ is globals(), plain.__annotate__.__closure__, plain.__annotations__)
