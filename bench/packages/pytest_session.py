"""Writes a project's tests to a temporary folder and runs them: fixtures, parameters, marks and some failures."""

import contextlib
import io
import re
import tempfile
from pathlib import Path

import pytest

FIXTURES = """
import pytest

@pytest.fixture(scope="module")
def prices():
    return {"tea": 3, "jam": 5}

@pytest.fixture
def basket(prices):
    contents = list(prices)
    yield contents
    contents.clear()
"""
TESTS = """
import pytest

@pytest.mark.parametrize("count", range(6))
@pytest.mark.parametrize("item", ["tea", "jam"])
def test_total(prices, basket, item, count):
    basket += [item] * count
    assert sum(prices[each] for each in basket) == 8 + prices[item] * count

class TestBasket:
    def test_unknown(self, prices):
        with pytest.raises(KeyError, match="ham"):
            prices["ham"]

    def test_receipt(self, prices, capsys, monkeypatch):
        monkeypatch.setitem(prices, "tea", 0.1 + 0.2)
        print(len(prices))
        assert capsys.readouterr().out == "2\\n" and prices["tea"] == pytest.approx(0.3)

    @pytest.mark.xfail(reason="no discounts yet")
    def test_discount(self, prices):
        assert prices["jam"] < 5

def test_stock(prices, basket):
    assert {"items": basket, "aisle": NUMBER % 8 > 0} == {"items": ["tea", "jam"], "aisle": True}
"""

with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
    Path("conftest.py").write_text(FIXTURES)
    for number in range(24):
        Path(f"test_aisle{number:02}.py").write_text(TESTS.replace("NUMBER", str(number)))
    with contextlib.redirect_stdout(io.StringIO()) as report:
        status = pytest.main(["-q", "-rxf", "--color=no", "-p", "no:cacheprovider"])
print(int(status), re.sub(r" in [\d.]+s.*", "", report.getvalue()))
