//! `Int` against unbounded integers.

use laminir_number::Int;
use num_bigint::BigInt;
use num_traits::{Euclid, Signed, ToPrimitive, Zero};

const WIDTHS: [u32; 13] = [0, 1, 2, 7, 8, 33, 63, 64, 65, 127, 128, 129, 200];

fn sample(rng: &mut fastrand::Rng, width: u32) -> Int {
    match rng.u8(..6) {
        0 => Int::new(width, rng.i64(-2..=2)),
        1 => Int::signed_min(width),
        2 => Int::signed_max(width),
        3 => Int::from_u64(width, rng.u64(..=u64::from(width))),
        _ => Int::from_le_bytes(
            width,
            &(0..rng.usize(..32)).map(|_| rng.u8(..)).collect::<Vec<_>>(),
        ),
    }
}

fn for_pairs(check: impl Fn(u32, &Int, &Int)) {
    let mut rng = fastrand::Rng::with_seed(1);
    for width in WIDTHS {
        for _ in 0..300 {
            check(width, &sample(&mut rng, width), &sample(&mut rng, width));
        }
    }
}

fn two_to(power: u32) -> BigInt {
    BigInt::from(1) << power
}

fn unsigned(value: &Int) -> BigInt {
    let mut bytes = Vec::new();
    value.write_le_bytes(&mut bytes);
    assert_eq!(bytes.len(), value.width().div_ceil(8) as usize);
    BigInt::from_bytes_le(num_bigint::Sign::Plus, &bytes)
}

fn signed(value: &Int) -> BigInt {
    let bits = unsigned(value);
    let modulus = two_to(value.width());
    if &bits * 2 >= modulus {
        bits - modulus
    } else {
        bits
    }
}

fn wrap(width: u32, value: &BigInt) -> Int {
    Int::from_le_bytes(width, &value.rem_euclid(&two_to(width)).to_bytes_le().1)
}

#[test]
fn arithmetic_wraps_and_reports_overflow() {
    for_pairs(|width, a, b| {
        let sa = signed(a);
        let sb = signed(b);
        let ua = unsigned(a);
        let ub = unsigned(b);
        let checked = |read: fn(&Int) -> BigInt, exact| {
            (wrap(width, &exact), read(&wrap(width, &exact)) != exact)
        };
        assert_eq!(a.sadd_overflow(b), checked(signed, &sa + &sb));
        assert_eq!(a.ssub_overflow(b), checked(signed, &sa - &sb));
        assert_eq!(a.smul_overflow(b), checked(signed, &sa * &sb));
        assert_eq!(a.uadd_overflow(b), checked(unsigned, &ua + &ub));
        assert_eq!(a.usub_overflow(b), checked(unsigned, &ua - &ub));
        assert_eq!(a.umul_overflow(b), checked(unsigned, &ua * &ub));
        assert_eq!(signed(&a.smul_high(b)), (&sa * &sb) >> width);
        assert_eq!(unsigned(&a.umul_high(b)), (&ua * &ub) >> width);
        assert_eq!(
            [a.and(b), a.or(b), a.xor(b)].map(|bits| signed(&bits)),
            [&sa & &sb, &sa | &sb, &sa ^ &sb]
        );
        assert_eq!(
            [a.neg(), a.not(), a.abs()],
            [-&sa, !&sa, sa.abs()].map(|exact| wrap(width, &exact))
        );
        assert_eq!(
            unsigned(&a.pow(&b.trunc(9))),
            ua.modpow(&(ub % 512), &two_to(width))
        );
    });
}

#[test]
fn division_rounds_each_way_or_declines() {
    for_pairs(|width, a, b| {
        let sa = signed(a);
        let sb = signed(b);
        let ua = unsigned(a);
        let ub = unsigned(b);
        let signed_quotients = [a.sdiv(b), a.floor_sdiv(b), a.ceil_sdiv(b)];
        let others = [a.srem(b), a.udiv(b), a.urem(b), a.ceil_udiv(b)];
        if ub.is_zero() {
            return assert!(signed_quotients.iter().chain(&others).all(Option::is_none));
        }
        let floor = |dividend: &BigInt| (dividend * sb.signum()).div_euclid(&sb.abs());
        let fitting = |exact| Some(wrap(width, &exact)).filter(|wrapped| signed(wrapped) == exact);
        assert_eq!(
            signed_quotients,
            [&sa / &sb, floor(&sa), -floor(&-&sa)].map(fitting),
            "{a:?}, {b:?}"
        );
        let expected = [&sa % &sb, &ua / &ub, &ua % &ub, -(-&ua).div_euclid(&ub)];
        assert_eq!(others, expected.map(|exact| Some(wrap(width, &exact))));
    });
}

#[test]
fn shifts_stay_within_the_width() {
    for_pairs(|width, a, b| {
        let amount = unsigned(b).to_u32().filter(|&amount| amount < width);
        assert_eq!(
            a.shl(b),
            amount.map(|amount| wrap(width, &(unsigned(a) << amount)))
        );
        assert_eq!(
            a.lshr(b),
            amount.map(|amount| wrap(width, &(unsigned(a) >> amount)))
        );
        assert_eq!(
            a.ashr(b),
            amount.map(|amount| wrap(width, &(signed(a) >> amount)))
        );
    });
}

#[test]
fn queries_and_casts_read_the_value() {
    for_pairs(|width, a, b| {
        let sa = signed(a);
        let ua = unsigned(a);
        assert_eq!((a.to_i64(), a.to_u64()), (sa.to_i64(), ua.to_u64()));
        assert_eq!(
            (a.cmp_signed(b), a.cmp_unsigned(b)),
            (sa.cmp(&signed(b)), ua.cmp(&unsigned(b)))
        );
        assert_eq!(
            [a.smin(b), a.smax(b)].map(|x| signed(&x)),
            [sa.clone().min(signed(b)), signed(b).max(sa.clone())]
        );
        assert_eq!(
            unsigned(&a.umax(b)) - unsigned(&a.umin(b)),
            (&ua - unsigned(b)).abs()
        );
        assert_eq!(a.leading_zeros(), width - ua.bits() as u32);
        assert_eq!(
            a.trailing_zeros(),
            ua.trailing_zeros().map_or(width, |zeros| zeros as u32)
        );
        assert_eq!(a.is_all_ones(), &ua + 1 == two_to(width));
        assert_eq!(a.is_signed_min(), sa == -two_to(width) / 2);
        assert_eq!(a.is_signed_max(), sa == (two_to(width) - 1) / 2);
        for other in WIDTHS {
            assert_eq!(
                (a.sext(other), a.zext(other)),
                (wrap(other, &sa), wrap(other, &ua))
            );
            assert_eq!(
                a.signed_bits() <= other.max(1),
                signed(&a.sext(other.max(1))) == sa
            );
        }
        let mut text = String::new();
        a.write_decimal(true, &mut text);
        a.write_decimal(false, &mut text);
        assert_eq!((text, a.to_string()), (format!("{sa}{ua}"), sa.to_string()));
        for radix in [10, 16] {
            let narrowest = a.zext(a.active_bits().max(1));
            assert_eq!(
                Int::parse_magnitude(&ua.to_str_radix(radix), radix),
                Some(narrowest)
            );
        }
    });
}

#[test]
fn long_literals_parse_and_bad_ones_do_not() {
    let long = "9081726354".repeat(1000);
    assert_eq!(
        unsigned(&Int::parse_magnitude(&long, 10).unwrap()).to_string(),
        long
    );
    for bad in [
        "",
        "+1",
        "-1",
        "1_0",
        "1a",
        "100000000000000000000_0",
        &"9".repeat(5_100_000),
    ] {
        assert_eq!(Int::parse_magnitude(bad, 10), None);
    }
}

#[test]
fn an_integer_takes_two_words() {
    assert_eq!(size_of::<Option<Int>>(), 16);
}
