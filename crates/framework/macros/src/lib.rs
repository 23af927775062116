//! The derives and the pattern macro of Laminir.

mod dialect;
mod entity;
mod hygiene;
mod interface;
mod keys;
mod op;
mod patterns;
mod spelling;
mod suggest;

/// Makes an enum an attribute, and a property of ops. Derive `Clone`, `Copy`, `PartialEq`, `Eq`,
/// `Hash` and `Debug` too.
///
/// | `#[attr(...)]` | The attribute | In an op's format |
/// |---|---|---|
/// | `integer = i64` or `i32` | `2 : i64`, the discriminant | `add` |
/// | `name = "vector.kind"` | `#vector.kind<add>` | `<add>` |
/// | `name = "vector.kind", bare` | `#vector.kind<add>` | `add` |
/// | `name = "index.cmp_predicate", spaced` | `#index<cmp_predicate eq>` | `eq` |
/// | `name = "arith.overflow", flags` | `#arith.overflow<nsw, nuw>`, a `Flags<Self>` | `<nsw, nuw>` |
///
/// A case is spelt in snake case, unless it has its own `#[attr(name = "...")]`. With `flags`,
/// `all = "fast"` names the full set, `none = "..."` renames the empty set, and `separator = "|"`
/// replaces `", "`.
///
/// ```
/// # extern crate laminir_framework as laminir;
/// use laminir::prelude::*;
///
/// #[derive(EnumAttribute, Clone, Copy, PartialEq, Eq, Hash, Debug)]
/// #[attr(name = "my.round")]
/// enum Round {
///     Down,
///     ToEven,
/// }
///
/// assert_eq!(Round::encode(Round::ToEven).to_string(), "#my.round<to_even>");
/// ```
#[proc_macro_derive(EnumAttribute, attributes(attr))]
pub fn derive_enum_attribute(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    entity::derive(input, entity::enumeration::expand)
}

/// Makes a struct a type of a dialect, and a constraint that admits that type. Each field is a
/// `Parameter`.
///
/// `#[ty(...)]` takes `name = "poly.poly"`, and optionally `format = "..."`, `implements(...)` and
/// `verify = f`. The parser runs `f`, a `fn(&Self) -> Result<(), String>`. The default format is
/// `` `<` params `>` ``, or nothing for a unit struct.
///
/// | In a format | Stands for |
/// |---|---|
/// | `` `<` ``, `` `of` `` | Punctuation or a keyword. An empty literal removes a space. |
/// | `$field` | The field's value. |
/// | `params` | All values, with commas between them. |
/// | `struct(params)`, `struct($a, $b)` | `a = 1, b = 2`, read in any order. |
/// | ``(`of` $a^)?``, ``(`of` $a^) : (`any`)?`` | A part that is there unless `a` is `None` or empty. |
/// | `custom<X>($a, $b)` | `X::parse(parser) -> Result<(A, B)>` and `X::print(printer, &a, &b)`. |
///
/// ```
/// # extern crate laminir_framework as laminir;
/// use laminir::prelude::*;
///
/// #[derive(Type)]
/// #[ty(name = "my.array", format = "`<` $length `of` $element `>`")]
/// struct Array {
///     length: u64,
///     element: Type,
/// }
///
/// let ty = Type::from(Array { length: 4, element: Type::F32 });
/// assert_eq!(ty.to_string(), "!my.array<4 of f32>");
/// assert_eq!(ty.get::<Array>().unwrap().length, 4);
/// ```
#[proc_macro_derive(Type, attributes(ty))]
pub fn derive_type(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    entity::derive(input, entity::structure::expand_type)
}

/// Makes a struct an attribute of a dialect, and a property of ops. `#[attr(...)]` takes the keys
/// of [`Type`](derive@Type)'s `#[ty(...)]`.
///
/// If the format starts with `<`, an op's format writes only the `<...>`, and reads the full form
/// too.
///
/// ```
/// # extern crate laminir_framework as laminir;
/// use laminir::prelude::*;
///
/// #[derive(Attribute)]
/// #[attr(name = "my.range", format = "`<` struct(params) `>`")]
/// struct Range {
///     low: i64,
///     high: Option<i64>,
/// }
///
/// let range = Attribute::from(Range { low: 1, high: Some(9) });
/// assert_eq!(range.to_string(), "#my.range<low = 1, high = 9>");
/// ```
#[proc_macro_derive(Attribute, attributes(attr))]
pub fn derive_attribute(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    entity::derive(input, entity::structure::expand_attribute)
}

/// Declares a kind of op. The struct's fields are what a `View` of such an op shows.
///
/// | Field | Is |
/// |---|---|
/// | `Operand<C>`, `Output<C>` | An operand or result whose type is in `C`. Also in `Option` and `Vec`. |
/// | `Prop<P>`, `Option<Prop<P>>`, `Flag` | A property. |
/// | `Region`, `Block` | A region or a successor. The last of each may be a `Vec`. |
///
/// | `#[op(...)]` on the struct | Meaning |
/// |---|---|
/// | `name = "poly.add"` | Required. |
/// | `format = "..."` or `syntax` | The custom form: MLIR's declarative syntax, or an `impl Syntax`. |
/// | `syntax = S` | The custom form of many ops: `S::parse(&mut OpParser) -> Result<NewOp>` and `S::print(&mut OpPrinter, Op) -> Option<()>`, which may return `None` before it writes, for the generic form. |
/// | `traits(...)`, `implements(...)` | Cases of `Trait` or open traits, and [interfaces](macro@interface). |
/// | `parent(A, B)` | The ops that it may be directly inside. |
/// | `terminator = Yield` | Its regions are single blocks that end so; text may leave that op out. |
/// | `default_dialect = "func"` | The prefix that ops in its regions may leave out. |
/// | `verify = f` | `fn(&View<Self>, &Verifier) -> Result` |
/// | `fold = f` | `fn(&View<Self>, &Folder) -> Option<impl Into<Folds>>` |
/// | `infer = f` | `fn(&NewOp, &Body) -> Option<Vec<Type>>`, all the result types. |
/// | `effects = f` | `fn(&View<Self>, &Body) -> Vec<Effect>` |
/// | `speculatable = f` | `fn(&View<Self>, &Body) -> bool` |
/// | `names = f` | `fn(&View<Self>, &mut ResultNamer)` |
/// | `argument_names = f` | The same, for the arguments of the entry block of its one region. |
/// | `computes = lhs.add(rhs)` | Its `Arithmetic`, as an expression: see `Scalar`. Several results take `[a, b]`. |
/// | `members(Add(...), Mul(...))` | Makes the struct a family of ops: see below. |
///
/// | `#[op(...)]` on a field | Meaning |
/// |---|---|
/// | `ty = other`, `ty = f(other)` | Its type is that of another field, or `f` of that: a `Type`, a `Vec` of them, or an `Option` of either. |
/// | `reads`, `writes`, `allocates`, `frees` | The op has this effect on the value. With no effect declared and no trait about effects, they are unknown. |
/// | `name = "..."` | What text calls a property, or the printer a result. |
/// | `default`, `default = x` | A missing property is set to this. |
/// | `implied = x` | A missing property reads as this, and stays missing. |
/// | `bytecode = Required`, `Number` or `Flag` | Only to match an op of MLIR: bytecode stores the property as an attribute that is always there, as the number in its `i32`, or as whether it is `unit`. |
/// | `needs_block` | The region cannot be empty. |
///
/// | In a format | Stands for |
/// |---|---|
/// | `` `to` ``, `` `,` `` | A keyword or punctuation. An empty literal removes a space. |
/// | `$field`, `type($field)` | A field, or the types of its values. |
/// | `operands`, `regions`, `successors` | All of them. `type(...)` takes `operands` and `results`. |
/// | `functional-type($a, $b)` | `(types of a) -> types of b`. |
/// | `attr-dict`, `attr-dict-with-keyword` | The attributes, and the properties that nothing else shows. |
/// | `prop-dict` | Those properties apart, as `<{...}>`. |
/// | ``(`to` $a^)?``, ``(`to` $a^) : (`none`)?`` | A part that is there if `a` is. |
/// | ``oilist(`to` $a \| `by` $b)`` | Optional clauses, read in any order. |
/// | `custom<D>(...)` | `D::parse(parser, ...)` and `D::print(printer, ...)`. |
///
/// `print` takes every argument of a custom directive, in order. `parse` takes some, and returns
/// the others, several as a tuple. A list is a `Vec` or a slice, and an optional field an `Option`.
///
/// | Argument | `parse` | `print` takes |
/// |---|---|---|
/// | `$operand`, `type($value)`, `$region`, `$successor` | Returns a `ValueUse`, `Type`, `Region` or `Block` | A `Value`, `Type`, `Region` or `Block` |
/// | `$property` | Returns an `Attribute` | The field |
/// | `ref(...)` of an earlier operand, type or property | Takes it; a property as an `Option<Attribute>` | The same as without `ref` |
/// | `attr-dict` | Returns a `Vec<NamedAttribute>` | A `Vec<(&str, Attribute)>` |
/// | `arguments($region)` | Takes a `&mut Vec<Argument>`, with which `$region` is read later | The arguments of the entry block |
///
/// A directive that starts an optional group also needs `D::is_next(&OpParser) -> bool`.
///
/// The derive adds a key such as `Self::LHS` for each operand and property, and a builder, `new`.
/// That takes the operands, successors and required properties, and then the types of the results.
/// It leaves out a result that has `ty = ...`, is tied by `SameType`, or can have only one type.
///
/// ```
/// # extern crate laminir_framework as laminir;
/// use laminir::prelude::*;
///
/// #[derive(Op)]
/// #[op(name = "my.shift", traits(Pure), format = "$input `by` $amount attr-dict `:` type($input)")]
/// struct Shift {
///     input: Operand<Signless>,
///     amount: Prop<i64>,
///     #[op(ty = input)]
///     result: Output<Signless>,
/// }
///
/// let (mut module, block) = Body::module(&Context::default());
/// let mut builder = Builder::new(&mut module, InsertPoint::End(block));
/// let input = builder.value(UnrealizedCast::new(&[], &[Type::I32]));
/// let result = builder.value(Shift::new(input, 3));
/// assert_eq!(module.type_of(result), Type::I32);
/// assert_eq!(module.producer::<Shift>(result).unwrap().amount, 3);
/// ```
///
/// # Families
///
/// With `members`, the struct declares what several ops share. Each member has a doc comment, a
/// `name`, and any further keys of its own.
///
/// ```text
/// #[derive(Op)]
/// #[op(traits(Pure, SameType), format = "$lhs `,` $rhs attr-dict `:` type($result)")]
/// #[op(members(
///     /// The sum.
///     Add(name = "poly.add", traits(Commutative)),
///     /// The difference.
///     Sub(name = "poly.sub", fold = fold_sub),
/// ))]
/// pub struct Binary { lhs: Operand<Poly>, rhs: Operand<Poly>, result: Output<Poly> }
/// ```
///
/// `Add` and `Sub` are structs with the same fields, and ops like any other. `Binary` is an
/// `OpFamily`: `body.cast::<Binary>(op)` reads either, a pattern on `View<Binary>` is tried on
/// both, and `ops(Binary)` registers both. The family's hooks and interfaces are written once,
/// against `Binary`; those of a member against the member, which converts with `Binary::from`.
/// Both `verify` hooks run, and both `fold` hooks; for the other hooks the member's counts.
#[proc_macro_derive(Op, attributes(op))]
pub fn derive_op(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    entity::derive(input, op::expand)
}

/// Declares a dialect, on a unit struct.
///
/// | `#[dialect(...)]` | Meaning |
/// |---|---|
/// | `name = "poly"` | Required. |
/// | `ops(...)`, `types(...)`, `attributes(...)` | What it registers. |
/// | `implements(...)` | Its [interfaces](macro@interface). |
/// | `requires(...)` | Dialects that are registered with it. |
/// | `folds(...)` | Sets of identities: rules that have no Rust in them and build no op. They run whenever an op is folded. |
/// | `patterns(...)` | Pattern sets that `--canonicalize` applies. |
/// | `passes(...)` | Passes that pipelines and flags can name. |
/// | `constant = f` | `fn(Attribute, Type) -> Option<NewOp>`, the op that holds a folded constant. |
/// | `lowering = P` | The pass that removes its ops before native compilation, if upstream MLIR does not know them. |
/// | `setup = f` | `fn(ContextBuilder) -> ContextBuilder`, for anything else. |
///
/// ```
/// # extern crate laminir_framework as laminir;
/// use laminir::prelude::*;
///
/// #[derive(Op)]
/// #[op(name = "my.halt", format = "attr-dict")]
/// struct Halt {}
///
/// #[derive(Dialect)]
/// #[dialect(name = "my", ops(Halt))]
/// struct My;
///
/// let context = Context::builder().dialect(My).build();
/// assert!(context.parse("in.mlir", "my.halt").is_ok());
/// assert!(context.parse("in.mlir", "my.hold").is_err());
/// ```
#[proc_macro_derive(Dialect, attributes(dialect))]
pub fn derive_dialect(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    entity::derive(input, dialect::expand)
}

/// Makes a trait an interface. The struct of an op, type, attribute or dialect implements it as any
/// trait, and lists it in `implements(...)`. For another crate's struct, a context `attach`es it.
///
/// | Of | Ask with |
/// |---|---|
/// | An op | `body.interface::<dyn Trait>(op)`, `body.ask`, `body.implements` |
/// | A type or attribute | `context.interface::<dyn Trait>(ty)` |
/// | A dialect | `context.dialect_interface::<dyn Trait>(name)`, `context.dialects_with` |
///
/// An interface with no methods is an open trait: an op lists it in `traits(...)`, and writes no
/// `impl`.
///
/// `#[interface(verify = f)]` runs `fn(&dyn Trait, &Verifier) -> Result` on every op that has it.
/// Only ops can have such an interface.
///
/// ```
/// # extern crate laminir_framework as laminir;
/// use laminir::prelude::*;
///
/// #[interface]
/// trait Cost {
///     fn cycles(&self) -> i64;
/// }
///
/// #[derive(Op)]
/// #[op(name = "my.wait", implements(Cost))]
/// struct Wait {
///     time: Prop<i64>,
/// }
///
/// impl Cost for Wait {
///     fn cycles(&self) -> i64 {
///         self.time
///     }
/// }
///
/// let (mut module, block) = Body::module(&Context::default());
/// let op = Builder::new(&mut module, InsertPoint::End(block)).build(Wait::new(7));
/// assert_eq!(module.ask::<dyn Cost, _>(op, |op| op.cycles()), Some(7));
/// ```
#[proc_macro_attribute]
pub fn interface(
    arguments: proc_macro::TokenStream,
    item: proc_macro::TokenStream,
) -> proc_macro::TokenStream {
    let expanded = syn::parse(item).and_then(|item| interface::expand(arguments.into(), item));
    expanded
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

/// Declares a named `PatternSet`.
///
/// ```text
/// patterns! {
///     pub SIMPLIFY;
///     add_zero: Add(x, 0) => x;
///     factor: Add(Mul(a, b), Mul(a, c)) => Mul(a, Add(b, c));
///     add_add: Add(sum @ Add(x, a), b) where has_one_use(sum) => Add(x, const { a + b });
///     #[benefit(2)]
///     shrink: root @ Ext { input: x, .. } if is_small(x, rw) => x;
///     constant_shift;     // a `fn(&View<Shift>, &mut Rewriter) -> Option<()>`
///     ..other::PATTERNS;
/// }
/// ```
///
/// On the left, `Op(...)` lists what `Op::new` takes, less result types, and `Op { ... }` names
/// fields; a family stands for any of its members. An operand matches a nested op of one result, a
/// variable, or a constant number; a property matches any Rust pattern. A variable that comes twice
/// must be equal both times. Both orders of a commutative op are tried.
///
/// A guard after `where` is data: variables, `op.field`, numbers, operators, and the functions of
/// `laminir::rule::function`. One after `if` is any Rust condition, with `let` too, and sees the
/// rewriter as `rw`. A rule may have both, in that order.
///
/// On the right, a capitalized call builds an op, `const { ... }` computes a constant as `where`
/// does, and `_` is the type of the matched op's result. `[a, b]` replaces several results, where
/// `_` stands for one that is unused, and `Op(...).field` is one result of several. Anything else
/// is a Rust expression, where `?` abandons the rule. The outcome replaces the matched op.
///
/// ```
/// # extern crate laminir_framework as laminir;
/// use laminir::prelude::*;
///
/// #[derive(Op)]
/// #[op(name = "my.not", traits(Pure), format = "$input attr-dict")]
/// struct Not {
///     input: Operand<I1>,
///     result: Output<I1>,
/// }
///
/// patterns! {
///     SIMPLIFY;
///     not_not: Not(Not(x)) => x;
/// }
///
/// #[derive(Dialect)]
/// #[dialect(name = "my", ops(Not))]
/// struct My;
///
/// let context = Context::builder().dialect(My).allow_unregistered(true).build();
/// let mut module = context.parse("in.mlir", r#"
///     %x = "other.read"() : () -> i1
///     %y = my.not %x
///     %z = my.not %y
///     "other.write"(%z) : (i1) -> ()"#)?;
/// Greedy::new(&SIMPLIFY).apply(&mut module, None).into_result()?;
/// assert!(!module.to_string().contains("my.not"));
/// # Ok::<(), Diagnostic>(())
/// ```
#[proc_macro]
pub fn patterns(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    syn::parse::<patterns::Set>(input)
        .map_or_else(syn::Error::into_compile_error, |set| set.0)
        .into()
}
