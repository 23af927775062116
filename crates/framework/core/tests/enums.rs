//! Enumerations and flags, as values and as attributes.

extern crate laminir_core as laminir;

use laminir::{Attribute, EnumAttribute, Flags, Prop, Property, Type};

#[derive(EnumAttribute, Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[attr(integer = i32)]
enum Order {
    #[attr(name = "Never")]
    AlwaysFalse,
    LessThan = 5,
}

#[derive(EnumAttribute, Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[attr(name = "test.kind")]
enum Kind {
    Add,
    Mul,
}

#[derive(EnumAttribute, Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[attr(name = "test.math", flags, all = "fast", separator = ",")]
enum Math {
    Nnan,
    Ninf,
    Nsz,
}

#[test]
fn an_integer_enumeration_holds_its_discriminant() {
    let order: Prop<Order> = Order::LessThan;
    assert!(Attribute::from(order) == Attribute::integer(Type::I32, 5));
    assert_eq!(Order::decode(Attribute::integer(Type::I32, 5)), Some(order));
    assert_eq!(Order::decode(Attribute::integer(Type::I32, 1)), None);
    assert_eq!(Order::decode(Attribute::integer(Type::I64, 5)), None);
    assert_eq!(format!("{} {order}", Order::AlwaysFalse), "Never less_than");
}

#[test]
fn enumerations_are_told_apart() {
    assert_eq!(Kind::decode(Kind::Mul.into()), Some(Kind::Mul));
    assert_eq!(Kind::decode(Math::Nnan.into()), None);
    assert_eq!(Flags::<Math>::decode(Kind::Mul.into()), None);
}

#[test]
fn flags_are_sets() {
    let finite: Prop<Flags<Math>> = Math::Ninf | Math::Nnan;
    assert!(finite.contains(Math::Nnan) && !finite.contains(Math::Nnan | Math::Nsz));
    assert!((finite & Math::Nsz).is_empty());
    assert_eq!(Flags::ALL - finite, Math::Nsz.into());
    assert_eq!(Flags::decode(finite.into()), Some(finite));
    let texts = [Flags::default(), finite, finite | Math::Nsz].map(|flags| flags.to_string());
    assert_eq!(texts, ["none", "nnan,ninf", "fast"]);
}
