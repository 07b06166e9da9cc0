"""Builds a small shop's site from templates with inheritance, macros, filters and escaping."""

import random

from jinja2 import DictLoader, Environment, StrictUndefined

TEMPLATES = {
    "base.html": """<!doctype html><title>{% block title %}{{ shop }}{% endblock %}</title>
<nav>{% for name in categories %}<a href="/{{ name|urlencode }}">{{ name|title }}</a>
{{- " | " if not loop.last }}{% endfor %}</nav>
<main>{% block body %}{% endblock %}</main>{% include "footer.html" %}""",
    "footer.html": "<footer>{{ categories|length }} departments &copy; {{ shop|upper }}</footer>",
    "parts.html": """{% macro price(cents, sale=false) -%}
<span class="{{ 'sale' if sale else 'price' }}">{{ "%.2f"|format(cents / 100) }}</span>{%- endmacro %}
{% macro card(item) %}<li id="p{{ item.id }}"><b>{{ item.name|capitalize }}</b> {{ price(item.cents, item.stock > 40) }}
{% if item.tags %}<i>{{ item.tags|sort|join(", ") }}</i>{% else %}untagged{% endif %}{{ caller() }}</li>
{% endmacro %}""",
    "category.html": """{% extends "base.html" %}{% from "parts.html" import card %}
{% block title %}{{ category }} - {{ super() }}{% endblock %}
{% block body %}{% for row in items|sort(attribute="cents")|batch(4) %}<ul class="{{ loop.cycle('odd', 'even') }}">
{% for item in row %}{% call card(item) %}{{ item.text|truncate(60) }}{% endcall %}{% endfor %}</ul>
{% endfor %}<p>Worth {{ items|sum(attribute="cents") }}, {{ items|selectattr("stock", "lt", 5)|list|length }} low</p>
{% endblock %}""",
    "product.html": """{% extends "base.html" %}{% import "parts.html" as parts %}
{% block body %}<h1>{{ item.name }}</h1>{{ parts.price(item.cents) }}<p>{{ item.text|wordwrap(50)|indent(2) }}</p>
{% set total = namespace(stars=0) %}{% for stars, group in item.reviews|groupby("stars") %}<h2>{{ "*" * stars }}</h2>
{% for review in group %}{% set total.stars = total.stars + stars %}<q>{{ review.text }}</q>{% endfor %}
{% else %}No reviews{% endfor %}{{ (total.stars / (item.reviews|length or 1))|round(1) }}
<script>const tags = {{ item.tags|tojson }}</script>{% endblock %}""",
}
WORDS = "oak steel <new> light folding classic R&D small woven bright 'soft' garden travel glass spare heavy".split()
CATEGORIES = ["kitchen", "home & garden", "tools", "toys", "office", "outdoors"]

rng = random.Random(1)


def phrase(count: int) -> str:
    return " ".join(rng.choices(WORDS, k=count))


items = [
    {
        "id": number,
        "name": phrase(3),
        "category": rng.choice(CATEGORIES),
        "cents": rng.randrange(100, 20000),
        "stock": rng.randrange(50),
        "tags": rng.sample(WORDS, rng.randrange(4)),
        "text": phrase(30),
        "reviews": [{"stars": rng.randint(1, 5), "text": phrase(8)} for _ in range(rng.randrange(8))],
    }
    for number in range(2000)
]
environment = Environment(loader=DictLoader(TEMPLATES), autoescape=True, undefined=StrictUndefined, trim_blocks=True)
environment.globals.update(shop="Odds & Ends", categories=CATEGORIES)
for category in CATEGORIES:
    chosen = [item for item in items if item["category"] == category]
    print(environment.get_template("category.html").render(category=category, items=chosen))
for item in items:
    print(environment.get_template("product.html").render(item=item))
