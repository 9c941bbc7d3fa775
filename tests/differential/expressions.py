"""Random CEL expressions that pass Kubernetes' type checker, and often fail at run time."""

import json
import random
import re

from tests.e2e.harness import Json

# Texts that a function takes apart. They reach it through the object, as Kubernetes refuses a bad literal.
TEXTS = {
    "word": ["", "a", "ab", "abcab", "Tacocat", " a b ", "héllo wörld", "a,b,,c", "1", "-12", "1.5", "true", "x1y22"],
    "amount": ["1", "0", "-3", "500m", "1.5", "1000m", "2Gi", "1.5Gi", "100Ti", "1e3", "12E-1", "1.5k", "7n", "1K", ""],
    "version": ["1.2.3", "1.10.0", "1.2.3-rc.1", "1.2.3-rc.10", "1.2.3-2", "1.2.3+b", "v1.2", "01.2.3", "1.2.x", "2"],
    "link": ["https://example.com", "HTTP://u:p@example.com:80/a%20b?k=1&k=2&j", "/a b/é", "a.com/b", "ftp://[::1]:21/"]
    + ["https://example.com:x/", "mailto:a@example.com", "https://example.com/%zz", "https://example.com/a?x=a+b#f"],
    "address": ["10.1.2.3", "127.0.0.1", "169.254.0.9", "224.0.0.1", "0.0.0.0", "::1", "2001:DB8::1", "fe80::1", "01.2.3.4"]
    + ["::ffff:10.1.2.3", "ff02::2", "1.2.3"],
    "network": ["10.0.0.0/8", "10.1.2.3/24", "0.0.0.0/0", "2001:db8::/32", "::/0", "10.0.0.0/33", "10.0.0.0", "10.1.0.0/016"],
    "span": ["1h30m", "-1.5s", "0", "250ms", "1d", "90m", ".5h", "1", "2562047h"],
    "moment": ["2024-02-29T23:30:00Z", "2001-09-09T01:46:40.25+05:30", "1969-12-31T23:59:59Z", "2023-02-29T00:00:00Z"]
    + ["9999-12-31T23:59:59Z", "2024-01-01"],
    "pattern": ["a", "^a.*b$", "[0-9]+", "b*", "(?i)T.", "l+|o", "(", ""],
    "name": ["a", "a-b", "A", "a.b", "1a", "a-", "example.com/a_b", "", "2024-02-30", "2024-02-29", "YQ=="],
}

FORMATS = "dns1123Label dns1123Subdomain dns1035Label dns1123LabelPrefix qualifiedName labelValue date uuid".split()
TIME_PARTS = "FullYear Month Date DayOfMonth DayOfWeek DayOfYear Hours Minutes Seconds Milliseconds".split()
ORDERED = ["int", "uint", "double", "string", "duration", "timestamp"]

# The forms of each type. <int> is an expression of that type, and <x> a loop's variable.
LEAVES = {
    "int": ["0", "1", "2", "3", "-1", "7", "9223372036854775807", "-9223372036854775808", "0x1F"]
    + ["object.spec.terminationGracePeriodSeconds"],
    "uint": ["0u", "1u", "5u", "18446744073709551615u"],
    "double": ["0.0", "1.0", "-2.5", "0.1", "1e6", "1234.5678", "1e-7", "1e308"],
    "bool": ["true", "false", "has(object.spec.hostPID)", "has(object.metadata.name)", "object.spec.missing"],
    "string": ["<word>", "<word>", *(json.dumps(word) for word in TEXTS["word"]), r"r'\d'", r"'\u00e9\x41'"],
    "ints": ["[]", "[1]", "[3, 1, 2]", "[1, 1, 5]"],
    "strings": ["['a']", "['b', 'a', 'b']", "object.spec.containers[0].args"],
    "map": ["{}", "{'a': 1}", "{'a': 2, 'ab': 0}"],
    "optional": ["optional.none()", "optional.of(4)", "object.spec.?activeDeadlineSeconds", "object.?missing.deeper"],
    "quantity": ["quantity(<amount>)", "quantity(object.spec.containers[0].resources.requests.cpu)"],
    "semver": ["semver(<version>)", "semver(<version>, true)"],
    "duration": ["duration(<span>)"],
    "timestamp": ["timestamp(<moment>)"],
}
# Kubernetes refuses a conversion of a constant that fails. It does not take an item of a list for a constant.
# Its type checker fails on `[?x]` unless it knows that x is an optional, hence `optional.none().or(x)`.
BRANCHES = {
    "int": [f"(<int> {sign} <int>)" for sign in "+-*/%"]
    + ["-(<int>)", "size(<string>)", "size(<ints>)", "size(<map>)", "<ints>[<int>]", "<map>[<string>]", "<map>.a"]
    + [f"int([<{kind}>][0])" for kind in ("string", "double", "uint", "timestamp")]
    + ["<string>.indexOf(<string>)", "<string>.lastIndexOf(<string>)", "<string>.indexOf(<string>, <int>)"]
    + ["<string>.lastIndexOf(<string>, <int>)", "<ints>.indexOf(<int>)", "<ints>.lastIndexOf(<int>)"]
    + [f"(<ints> + [dyn(1)]).{name}()" for name in ("sum", "min", "max")]
    + ["<optional>.orValue(<int>)", "<optional>.value()", "<quantity>.asInteger()", "sign(<quantity>)"]
    + ["<quantity>.compareTo(<quantity>)", "<semver>.compareTo(<semver>)", "<semver>.minor()", "<semver>.patch()"]
    + ["ip(<address>).family()", "cidr(<network>).prefixLength()", "<duration>.getMinutes()"]
    + ["<duration>.getMilliseconds()", "<timestamp>.getHours('-03:30')"]
    # usher knows named zones up to 2037.
    + [f"timestamp(<int> % 2000 * 1000000).getHours('{zone}')" for zone in ("Asia/Tokyo", "America/New_York")]
    + [f"<timestamp>.get{part}()" for part in TIME_PARTS],
    "uint": [f"(<uint> {sign} <uint>)" for sign in "+-*/%"] + [f"uint([<{k}>][0])" for k in ("int", "double", "string")],
    "double": [f"(<double> {sign} <double>)" for sign in "+-*/"] + ["double([<int>][0])", "double([<string>][0])"],
    "bool": ["(<bool> && <bool>)", "(<bool> || <bool>)", "!(<bool>)"] * 5
    + [f"(<{kind}> {sign} <{kind}>)" for kind in ORDERED for sign in ("<", ">=", "==")]
    + [f"(<{kind}> == <{kind}>)" for kind in ("ints", "map", "optional", "semver")]
    # Kubernetes 1.34 gives an error where the result of add() or sub() stands to the right of ==. usher compares them.
    + ["(<quantity> == quantity(<amount>))"]
    + ["(dyn(<int>) != dyn(<double>))", "(dyn(<uint>) <= dyn(<int>))", "(dyn(<string>) == dyn(<int>))"]
    + ["(<int> in <ints>)", "(<string> in <map>)", "has(<map>.ab)", "<optional>.hasValue()", "bool([<string>][0])"]
    + [f"<string>.{name}(<string>)" for name in ("contains", "startsWith", "endsWith")]
    + [f"<ints>.{name}(x, <bool> || x > <int>)" for name in ("all", "exists", "exists_one")]
    + ["<ints>.exists(i, x, 6 / (x - 1) > i)", "<map>.all(k, x, x > size(k))", "<string>.matches(<pattern>)"]
    + [f"sets.{name}(<ints>, <ints>)" for name in ("contains", "intersects", "equivalent")]
    + ["(<ints> + [dyn(2)]).isSorted()", "isQuantity(<amount>)", "<quantity>.isInteger()", "isURL(<link>)"]
    + ["<quantity>.isLessThan(<quantity>)", "isSemver(<version>)", "<semver>.isGreaterThan(<semver>)"]
    + ["isIP(<address>)", "ip.isCanonical(<address>)", "isCIDR(<network>)", "cidr(<network>).containsIP(<address>)"]
    + [f"ip(<address>).is{sort}()" for sort in ("Loopback", "GlobalUnicast", "LinkLocalUnicast", "LinkLocalMulticast")]
    + ["cidr(<network>).containsCIDR(<network>)", "(type(dyn(<int>)) == type(dyn(<double>)))"]
    + [f"format.{name}().validate(<name>).hasValue()" for name in FORMATS],
    "string": ["(<string> + <string>)", "<string>.charAt(<int>)", "<string>.substring(<int>)", "<string>.trim()"]
    + ["<string>.substring(<int>, <int>)", "<string>.upperAscii()", "<string>.lowerAscii()", "strings.quote(<string>)"]
    + ["<string>.replace(<string>, <string>)", "<string>.replace(<string>, <string>, <int>)", "<strings>.join(<string>)"]
    + [f"string(dyn(<{kind}>))" for kind in ("int", "uint", "double", "bool", "duration", "timestamp")]
    + ["'%d %x'.format([dyn(<int>), dyn(<int>)])", "'%.2f'.format([dyn(1234.5678)])", "<string>.find(<pattern>)"]
    + [f"url(<link>).get{part}()" for part in ("Scheme", "Host", "Hostname", "Port", "EscapedPath")]
    + ["'%s'.format([url(<link>).getQuery()])", "string(ip(<address>))", "string(cidr(<network>).masked())"],
    "ints": ["[dyn(<int>), dyn(<int>)]", "(<ints> + <ints>)", "<ints>.map(x, x * <int>)", "<ints>.filter(x, x > <int>)"]
    + ["<ints>.map(x, x != 1, 6 / x)", "<strings>.map(s, size(s))", "<ints>.transformList(i, x, i + x)"]
    + ["[?optional.none().or(<optional>)]"],
    "strings": ["<string>.split(<string>)", "<string>.split(<string>, <int>)", "<string>.findAll(<pattern>)"]
    + ["<string>.findAll(<pattern>, <int>)", "<ints>.map(x, string(dyn(x)))"],
    "map": ["{'a': dyn(<int>), 'b': dyn(<int>)}", "<map>.transformMap(k, x, x + <int>)", "{?'a': optional.none().or(<optional>)}"],
    "optional": ["<map>.?a", "<map>[?<string>]", "<ints>[?<int>]", "<optional>.or(<optional>)", "<ints>.first()"]
    + ["optional.ofNonZeroValue(<int>)", "<optional>.optMap(x, x + <int>)"],
    "quantity": ["<quantity>.add(<quantity>)", "<quantity>.sub(2)"],
    "duration": ["(<duration> + <duration>)", "(<timestamp> - <timestamp>)"],
    "timestamp": ["(<timestamp> + <duration>)", "(<timestamp> - <duration>)"],
}
RESULTS = ["bool"] * 6 + ["int"] * 4 + ["string"] * 4 + ["uint", "double", "ints", "strings", "map", "duration", "timestamp"]


def expression(chance: random.Random, kind: str = "", depth: int = 3) -> str:
    kind = kind or chance.choice(RESULTS)
    if kind in TEXTS:
        return f"string(object.metadata.annotations.{kind}{chance.randrange(len(TEXTS[kind]))})"
    if depth > 0 and chance.random() < 0.06:
        form = f"(<bool> ? <{kind}> : <{kind}>)"
    else:
        is_leaf = kind not in BRANCHES or depth == 0 or (depth < 3 and chance.random() < 0.4)
        form = chance.choice(LEAVES[kind] if is_leaf else BRANCHES[kind])
    text = re.sub(r"<([a-z]+)>", lambda part: expression(chance, part[1], max(depth - 1, 0)), form)
    # Kubernetes wants the items of a list to have one type, and `dyn` is one.
    return f"dyn({text})" if kind in ("ints", "strings", "map") else text


def pod(name: str) -> Json:
    """What the expressions read."""
    texts = {f"{kind}{number}": text for kind, pool in TEXTS.items() for number, text in enumerate(pool)}
    container = {"name": "main", "image": "trainer", "args": ["b", "", "é"], "resources": {"limits": {"cpu": 1.5}}}
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": name, "namespace": "ml", "annotations": texts},
        "spec": {"hostPID": False, "containers": [container]},
    }
