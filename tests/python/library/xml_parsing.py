import io
import plistlib
import xml.etree.ElementTree as ET
import xml.sax
from xml.dom import minidom
from xml.parsers import expat
from xml.sax.saxutils import XMLGenerator

HANDLERS = """StartElement EndElement CharacterData Comment ProcessingInstruction StartCdataSection EndCdataSection
XmlDecl StartDoctypeDecl EndDoctypeDecl ElementDecl AttlistDecl EntityDecl NotationDecl StartNamespaceDecl
EndNamespaceDecl SkippedEntity""".split()


def events(document, step=None, separator=None, handlers=HANDLERS, **settings):
    seen = []
    parser = expat.ParserCreate(namespace_separator=separator)
    for name in handlers:
        setattr(parser, f"{name}Handler", lambda *args, name=name: seen.append((name, *args)))
    for name, value in settings.items():
        setattr(parser, name, value)
    try:
        for start in range(0, len(document), step or len(document) or 1):
            parser.Parse(document[start : step and start + step])
        parser.Parse(b"", True)
    except expat.ExpatError as error:
        seen.append((str(error), error.code))
    return seen


def joined(seen):
    text = "".join(event[1] for event in seen if event[0] == "CharacterData")
    return text, [event for event in seen if event[0] != "CharacterData"]


DOCUMENT = """\ufeff<?xml version="1.0" encoding="UTF-8" standalone='no'?>\r
<!-- before --><?style a?b ?>
<!DOCTYPE book PUBLIC "-//A  B//EN" 'book.dtd' [
  <!ELEMENT book (title, (p | q+)*, end?)> <!ELEMENT p (#PCDATA | b)*> <!ELEMENT q EMPTY>
  <!ATTLIST p kind (x|y) "x" ids IDREFS #IMPLIED lang CDATA #FIXED 'e&#x6e;'>
  <!NOTATION gif PUBLIC "gif"> <!ENTITY picture SYSTEM "a.gif" NDATA gif>
  <!ENTITY who "Zo&#235;"> <!ENTITY hello "<b a='&who;'>hi &who;</b>&#38;#60;"> <!ENTITY who "ignored">
]>
<book xmlns="urn:a" xmlns:n="urn:n" n:k='1 &lt;\t2&#10;'>one\r\ntwo ] ]] &amp;&#x1F40D;
<p ids="  a   b ">&hello;&unknown;</p><![CDATA[<raw>\n]]]><n:é xmlns="" xml:lang="fr"><q/></n:é >
</book>
<!-- after -->
""".encode()

for event in events(DOCUMENT, separator=" "):
    print(event)
print(all(joined(events(DOCUMENT, step)) == joined(events(DOCUMENT)) for step in (1, 2, 3, 7, 50)))
print(events(DOCUMENT, None, "|", HANDLERS[:3], buffer_text=True, ordered_attributes=True, namespace_prefixes=True))
print(events(DOCUMENT, None, None, ["StartElement"], specified_attributes=True))
print("".join(text for _, text in events(DOCUMENT, handlers=["Default"])).encode() == DOCUMENT[3:])

BROKEN = """|  |text|text<|<|<a|<a>|<a></b>|<a/><b/>|<a/>x|<a/><?xml version='1.0'?>|</a>|<1/>|<a b/>|<a b=c/>
|<a b='<'/>|<a b='1'c='2'/>|<a b='1' b='2'/>|<a b='&'/>|<a b='&x;'/>|<a>&x;</a>|<a>& </a>|<a>&#0;</a>|<a>&#xD800;</a>
|<a>]]></a>|<a><![CDATA[x|<a><!-- -- --></a>|<a>\n\n \x01</a>| <?xml version='1.0'?><a/>|<?xml?><a/>|<p:a/>
|<a xmlns:p=''/>|<a xmlns:xml='u'/>|<a xmlns:p='u' xmlns:q='u' p:b='' q:b=''/>|<!DOCTYPE><a/>|<a><!x></a>
|<!DOCTYPE a [<!ELEMENT a (b,c;d)>]><a/>|<!DOCTYPE a [<!ENTITY e '&e;'>]><a>&e;</a>|<!DOCTYPE a [<!WHAT>]><a/>
|<!DOCTYPE a [<!ENTITY e '<b>'>]><a>&e;</b></a>|<!DOCTYPE a [<!ENTITY e SYSTEM 'e'>]><a b='&e;'/>"""
for document in BROKEN.replace("\n|", "|").replace(",c;d", ",c d").split("|"):
    print(repr(document), events(document, separator=" ", handlers=[]))
for document in b"<a>\xff</a>", b"<a>\xc3", b"<?xml version='1.0' encoding='utf-16'?><a/>":
    print(events(document, handlers=[]))
for encoding in "utf-16", "utf-16be", "iso-8859-1", "cp1252":
    print(events(f"<?xml version='1.0' encoding='{encoding}'?><a>é</a>".encode(encoding), 1, None, ["CharacterData"]))

levels = "".join(f"<!ENTITY e{n + 1} '{f'&e{n};' * 10}'>" for n in range(9))
for use in "<a>&e9;</a>", "<a b='&e9;'/>":
    print(events(f"<!DOCTYPE a [<!ENTITY e0 'laugh'>{levels}]>{use}", handlers=[])[0][1])
print(events(f"<!DOCTYPE a [<!ENTITY e '{'x' * 50_000}'>]><a>{'&e;' * 50_000}</a>", handlers=[])[0][1])

FILES = {
    "outer": "<!ENTITY % on 'INCLUDE'><![%on;[<!ENTITY a 'A'>]]><![IGNORE[<![x[]]><!ENTITY b 'no'>]]>"
    "<!ENTITY % t 'CDATA'><!ATTLIST r d %t; 'D'><!ENTITY b '%t;'>",
    "part": "<?xml encoding='utf-8'?>in <i/>",
}
parser = expat.ParserCreate()
parser.SetParamEntityParsing(expat.XML_PARAM_ENTITY_PARSING_ALWAYS)
parser.ExternalEntityRefHandler = lambda context, _, name, __: parser.ExternalEntityParserCreate(context).Parse(
    FILES[name], True
)
parser.CharacterDataHandler = print
parser.StartElementHandler = lambda *args: print(args, parser.CurrentLineNumber, parser.CurrentByteIndex)
parser.Parse("<!DOCTYPE r SYSTEM 'outer' [<!ENTITY p SYSTEM 'part'>]>\n<r>&a;&b;é&p;</r>", True)

KNOWN = DOCUMENT.replace(b"&unknown;", b"")
print(ET.tostring(ET.fromstring(KNOWN), "unicode"))
print(minidom.parseString(KNOWN).toxml())
output = io.StringIO()
xml.sax.parseString(DOCUMENT, XMLGenerator(output))
print(output.getvalue())
print(plistlib.loads(plistlib.dumps({"a": [1, 2.5, True, b"x", "<é>"]})))
