"""What is read from TypeScript and JavaScript source."""

import pytest

from goldgate.core.errors import InputError

VALUES = [
    (r"const x = 'a\n\x41\u3042\u{1F600}\ud83d\ude00\q\0\101'", "a\nAあ😀😀q\0A"),
    ("const x = 'a\\\r\nb' + `c\r\nd`", "abc\nd"),
    ("const x = `a\0b`", "a\0b"),
    ("const x = ` a `.trim()", "a"),
    ("const x = ['a', 'b'].join('\\n') + ['c', 'd'].join()", "a\nbc,d"),
    (r"const x = String.raw`a\n${b}`", r"f:a\n{b}"),
    ("import dedent from 'dedent'; const x = dedent`\n  a\n   ${b}\n`", "f:a\n {b}"),
    ("const x = `a ${b.c} \\${d} ${e(1)}`", "f:a {b.c} ${d} {e(1)}"),
    ("const A = 'a', N = 2.0; const x = `${A} ${N} ${null}`", "a 2 null"),
    ("const x = [-1, 0x1F, 1_000, 1e3, .5, 7n, true, undefined, /a/]", [-1, 31, 1000, 1000.0, 0.5, 7, True, None, ...]),
    ("const x = (await Object.freeze(<A>[1] as const satisfies B))!", [1]),
    ("const A = [1]; const x = [...A, ...b, /* c */ 2]", [1, ..., 2]),
    ("const A = [1]; const x = A.concat([2])", [1, 2]),
    ("const x = [1] + [2]", ...),
    ("const a = 1, A = {a, b: 1}; const x = {...A, 'b': 2, ...c, d() {}}", {"a": 1, "b": 2, None: ...}),
    ("const K = 'a'; const x = {[K]: 1, 2: 2, [k]: 3}", {"a": 1, "2": 2, None: 3}),
    ("const A = {a: {b: 1}}; const x = [A.a['b'], A?.a.b, A.c]", [1, 1, ...]),
    ("enum A { a = 'b', c }; const x = A.a", "b"),
    ("const x = new a.B<C>(1)", ("a.B", 1)),
    ("const x = await a?.b<C>(1)", ("a.b", 1)),
    ("let A = 1; const x = A", ...),
]

HIDDEN = [
    "function f(A) { const x = A }",
    "function f(b, ...A: B[]) { const x = A }",
    "function f({b: [A = 2]}) { const x = A }",
    "f(A => { const x = A })",
    "f(function A() { const x = A })",
    "class C { f(A?: B) { const x = A } }",
    "class C { constructor(private A) { const x = A } }",
    "for (const A of b) { const x = A }",
    "for (const [b, A] of c) { const x = A }",
    "for (const A in b) { const x = A }",
    "for (let A = 0; A < 2; A++) { const x = A }",
    "try {} catch (A) { const x = A }",
    "{ const x = A; let A }",
    "{ const {A} = b; const x = A }",
    "{ const x = A; function A() {} }",
    "{ class A {} const x = A }",
    "function f() { const x = A; if (b) { var A = 2 } }",
    "function f() { for (var A of b) {} const x = A }",
    "switch (b) { case 1: let A; case 2: const x = A }",
]

CHANGED = [
    "A.a = 2",
    "A['a'] ??= 2",
    "(A as any).a = 2",
    "A.a++",
    "delete A.a",
    "[A.a] = b",
    "({b: A.a} = c)",
    "for (A.a of b) {}",
    "A.a.push(1)",
    "Object.assign(A, b)",
    "const B = A; B.a = 2",
    "let B = A; B.a = 2",
    "f(() => A.a = 2)",
]

FOLLOWED = [
    "function f() { const x = A }",
    "{ const A = 2 } const x = A",
    "for (const A of b) {} const x = A",
    "function f({A: b}) { const x = A }",
    "function f(b: (A: B) => void, x = A) {}",
    "class C { A = 2; f() { const x = A } }",
    "Object.assign({}, A); const x = A",
]

PARAMETERS = [
    ("function f(this: T, a, {z}, b = 1, ...c) {}; const x = f(1, 2, 3, 4)", ["a", None, "b", None]),
    ("function f(a: string): void; function f(b: any) {}; const x = f(1)", ["b"]),
    ("const f = async <T,>(a: T, b?: T) => 0; const x = f(1, 2)", ["a", "b"]),
    ("const f = a => 0; const x = f(1)", ["a"]),
    ("class A { constructor(public a, b) {} } class B extends A<T> {} const x = new B(1, 2)", ["a", "b"]),
    ("class A { static of(a) {} } const x = A.of(1)", ["a"]),
    ("class A { f(a) {} g() { const x = this.f(1) } }", ["a"]),
    ("function f(a) {} function g(f) { const x = f(1) }", [None]),
    ("import {f} from 'a'; const x = f(1)", [None]),
]

GAPS = [
    "const a = await original<typeof import('b')>();",
    "let a: import('b').C[] = [];",
    "export type * from 'a';",
    "export * from 'a' with {type: 'json'};",
    "interface A<in out T> { a: 'b' }",
    "class A<in T> { a = 1 }",
    "const a = = b;",
]


@pytest.mark.parametrize(("code", "expected"), VALUES)
def test_values(typescript, code, expected):
    assert typescript.plain(code) == expected


@pytest.mark.parametrize("code", HIDDEN)
def test_an_inner_name_hides_a_constant(typescript, code):
    assert typescript.plain(f"const A = 1;\n{code}") is ...


@pytest.mark.parametrize("code", CHANGED)
def test_a_constant_that_is_changed_later_is_not_trusted(typescript, code):
    assert typescript.plain(f"const A = {{a: 1}}; const x = A;\n{code}") is ...


@pytest.mark.parametrize("code", FOLLOWED)
def test_a_constant_is_followed(typescript, code):
    assert typescript.plain(f"export const A = 1;\n{code}") == 1


@pytest.mark.parametrize(("code", "expected"), PARAMETERS)
def test_an_argument_gets_its_parameters_name(typescript, code, expected):
    assert typescript.parameters(code) == expected


def test_every_expression_comes_in_order_with_its_scope_and_name(typescript):
    code = """
'use strict';
import {a} from 'a';
type T = ['x', 'y'];  // ['comment']
interface I { a: 'x' }
class A {
  a: 'x' | 'y' = 1;
  @mark([2])
  f(b = 3) {
    this.c = 4;
    this.c += 5;
    this.c.push(6);
    for (const d of [7]) return 8;
  }
}
const g = () => { it('h', () => 9) };
export {g};
"""
    assert typescript.outline(code) == [
        ("A", "a", 1),
        ("A", None, ("mark", [2])),
        ("A.f", "b", 3),
        ("A.f", "c", 4),
        ("A.f", "c", 5),
        ("A.f", "c", ("this.c.push", 6)),
        ("A.f", None, [7]),
        ("A.f", None, 8),
        ("", "g", ...),
        ("g", None, ("it", "h", ...)),
        ("g", None, 9),
    ]


@pytest.mark.parametrize(
    "code",
    [
        "['q'].map(f)",
        "it.each(['q'])('name', f)",
        "describe('a', () => { const b = ['q'] })",
        "a ? b : ['q']",
        "a ?? ['q']",
        "a = `${f(['q'])}`",
        "a = {[f(['q'])]: 1}",
        "a = {get b() { return ['q'] }}",
        "const {a = ['q']} = b",
        "export default ['q']",
        "module.exports = {a: ['q']}",
        "class A extends f(['q']) {}",
        "class A { static { b(['q']) } }",
        "a: for (;;) switch (b) { case 1: throw ['q'] }",
        "const a = <A b={['q']}>{c}</A>",
        "const a = <p>{['q'].map(b => <i>{b}</i>)}</p>",
    ],
)
def test_every_list_can_be_reached(javascript, code):
    assert ["q"] in javascript.lists(code)


def test_items_keep_their_own_places_and_columns_count_characters(typescript):
    items = typescript.value("const 表 = ['😀', 'い'];\nconst x = [...表, 'う']").items
    assert [item.place[1:] for item in items] == [(1, 12), (1, 17), (2, 18)]


@pytest.mark.parametrize("code", GAPS)
def test_a_fault_that_touches_no_value_is_let_pass(typescript, code):
    assert typescript.plain(f"{code}\nconst x = ['q'];") == ["q"]


def test_an_ampersand_in_an_element_is_let_pass(javascript):
    assert javascript.plain("const a = <a href='?b=1&c=2'>Q & A</a>;\nconst x = ['q'];") == ["q"]


@pytest.mark.parametrize(
    "code",
    [
        "const x = ['a' 'b'];",
        "const x = ['a', 'b';",
        "const x = ['a, 'b'];",
        "const x = [`a, 'b'];",
        "const x = [{a: 'b'} {a: 'c'}];",
        "const x = [A B];",
        "const x: A< = ['a'];",
        "function f() { const x = ['a'];",
    ],
)
def test_a_fault_that_may_hide_a_value_is_refused_at_its_place(typescript, code):
    with pytest.raises(InputError, match="cannot be parsed as TypeScript") as refusal:
        typescript.expressions(f"const a = 1;\n{code}")
    assert refusal.value.line == 2
    assert refusal.value.column
