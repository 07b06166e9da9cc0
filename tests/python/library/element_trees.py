import copy
import pickle
from xml.etree import ElementTree


def attempt(action, *args):
    try:
        print(repr(action(*args)))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


root = ElementTree.fromstring(
    """<r xmlns:p="u.v" k = 'v'>one\ntwo &amp; <a id="1" p:b=""/>tail<p:a><a>deep</a></p:a ><a x="&lt;">]]</a></r>"""
)
print([(each.tag, each.items(), each.text, each.tail) for each in root.iter()], list(root.itertext()))
for path in "a", "{u.v}a", "{*}a", "{}a", "*", ".//a", "a[@id]", "missing":
    print(path, len(root.findall(path)), root.findtext(path, "none"))
print(root.find("q:a", {"q": "u.v"}).tag, root[0].keys(), len(root[1:]))
for twin in copy.copy(root), copy.deepcopy(root), pickle.loads(pickle.dumps(root)):
    print(ElementTree.tostring(twin) == ElementTree.tostring(root), twin[0] is root[0])
attempt(root.__getitem__, 3)
for text in (
    "<a b='1' b='2'/>",
    "<a><b></a>",
    "<a b='1'c='2'/>",
    "<a><p:b/></a>",
    "<a>]]></a>",
    "<a/><b/>",
    "<a>&x;</a>",
):
    attempt(ElementTree.fromstring, text)

parser = ElementTree.XMLPullParser(["start", "end", "start-ns", "end-ns"])
for character in "<a xmlns='u'><b>text</b></a>":
    parser.feed(character)
parser.close()
print([(event, getattr(subject, "tag", subject)) for event, subject in parser.read_events()])
