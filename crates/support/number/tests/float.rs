//! `Float` against the processor, and against tables of what MLIR prints.

use laminir_number::FloatFormat::{self, *};
use laminir_number::{Float, Int, Rounding};

#[test]
fn literals_print_as_in_mlir() {
    for (format, literal, printed) in [
        (F32, "-0.0", "-0.000000e+00"),
        (F32, "1234567.0", "0x4996B438"),
        (F64, "123456789.0", "0x419D6F3454000000"),
        (F64, "1.23456789e-4", "1.23456789E-4"),
        (F64, "1.23456789e20", "1.23456789E+20"),
        (F64, "1.0e-320", "9.999880e-321"),
        (F64, "1.0e999", "0x7FF0000000000000"),
        (F80, "0.1", "0x3FFBCCCCCCCCCCCCCCCD"),
        (F128, "0.1", "0x3FFB999999999999999999999999999A"),
        (F128, "-2.5", "-2.500000e+00"),
        (F8E5M2, "1.0e999", "0x7C"),
        (F8E4M3FN, "-1.0e9", "0xFF"),
        (F8E4M3FNUZ, "-0.0", "0.000000e+00"),
        (F8E4M3FNUZ, "1.0e999", "0x80"),
        (F8E8M0FNU, "0.0", "5.877470e-39"),
        (F8E8M0FNU, "3.0", "4.000000e+00"),
        (F8E8M0FNU, "6.0", "8.000000e+00"),
        (F8E8M0FNU, "1.0e60", "0xFF"),
        (F4E2M1FN, "1.0e9", "6.000000e+00"),
    ] {
        let value = Float::from_literal(
            format,
            literal.trim_start_matches('-'),
            literal.starts_with('-'),
        )
        .unwrap();
        let mut text = String::new();
        assert_eq!(value.write(&mut text), printed.starts_with("0x"));
        assert_eq!(text, printed);
    }
    assert_eq!(Float::from_bits(F80, 1).to_string(), "0x1");
    assert_eq!(
        Float::from_bits(F80, 0x3FFF << 64 | 1).to_string(),
        "0x7FFF0000000000000001"
    );
    assert_eq!(
        Float::from_bits(F80, 1 << 63).to_string(),
        "0x18000000000000000"
    );
    assert_eq!(
        Float::from_f64(F128, 0.1).to_string(),
        "0.100000000000000005551115123125782702"
    );
    assert_eq!(Float::from_literal(F8E8M0FNU, "2.0", true), None);
    assert_eq!(Float::from_literal(F32, "inf", false), None);
}

#[test]
fn literals_are_rounded_once() {
    let just_above_a_tie = format!("1.00048828125{}1", "0".repeat(20_000));
    for (format, literal, bits) in [
        (F128, "0.3", 0x3FFD_3333_3333_3333_3333_3333_3333_3333),
        (F80, "0.3", 0x3FFD_9999_9999_9999_999A),
        (F80, "18446744073709551615.0", 0x403E_FFFF_FFFF_FFFF_FFFF),
        (
            F80,
            "1.18973149535723176502e+4932",
            0x7FFE_FFFF_FFFF_FFFF_FFFF,
        ),
        (F80, "1.2e4932", 0x7FFF_8000_0000_0000_0000),
        (F128, "6.5e-4966", 1),
        (F128, "3.2e-4966", 0),
        (F128, "1.0e-99999999999999999999", 0),
        (F128, "0.0e99999999999999999999", 0),
        (F32, "1.00000005960464477539062500000001", 0x3F80_0001),
        (F16, "1.00048828125", 0x3C00),
        (F16, &just_above_a_tie, 0x3C01),
        (F16, "65519.99999999999999999", 0x7BFF),
        (BF16, "1.01171874999999999999999", 0x3F81),
        (F8E5M2, "1.12500000000000000000001", 0x3D),
    ] {
        let value = Float::from_literal(format, literal, false).unwrap();
        assert_eq!(value.to_bits(), bits, "{literal:.40} : {format}");
    }
}

#[test]
fn printed_decimals_read_back() {
    let mut rng = fastrand::Rng::with_seed(1);
    for &format in FloatFormat::ALL {
        for _ in 0..2000 {
            let value = Float::from_bits(format, rng.u128(..));
            let mut text = String::new();
            if !value.write(&mut text) {
                assert_eq!(
                    Float::from_literal(
                        format,
                        text.trim_start_matches('-'),
                        text.starts_with('-')
                    ),
                    Some(value)
                );
            }
        }
    }
}

#[test]
fn formats_have_their_names_and_ranges() {
    let largest = [
        F16,
        F8E5M2,
        F8E4M3,
        F8E3M4,
        F8E4M3FN,
        F8E5M2FNUZ,
        F8E4M3B11FNUZ,
        F6E2M3FN,
        F6E3M2FN,
    ]
    .map(|format| Float::largest(format, false).to_f64());
    assert_eq!(
        largest,
        [
            65504.0, 57344.0, 240.0, 15.5, 448.0, 57344.0, 30.0, 7.5, 28.0
        ]
    );
    for &format in FloatFormat::ALL {
        assert_eq!(FloatFormat::from_name(format.name()), Some(format));
        assert!(Float::nan(format).is_none_or(Float::is_nan));
        assert!(
            Float::infinity(format, true).is_none_or(|value| value.to_f64() == f64::NEG_INFINITY)
        );
    }
}

#[test]
fn can_represent_means_that_every_value_survives() {
    for &small in FloatFormat::ALL.iter().filter(|format| format.width() <= 8) {
        for &other in FloatFormat::ALL {
            let survives = (0..256)
                .map(|bits| Float::from_bits(small, bits))
                .all(|value| {
                    let moved = value.convert(other, Rounding::NearestEven).0;
                    if value.is_nan() {
                        moved.is_nan()
                    } else {
                        moved.to_f64().to_bits() == value.to_f64().to_bits()
                    }
                });
            assert_eq!(other.can_represent(small), survives, "{small} in {other}");
        }
    }
    assert!(F32.can_represent(BF16) && F128.can_represent(F80));
    assert!(!F16.can_represent(BF16) && !BF16.can_represent(F16));
}

#[test]
fn conversions_agree_with_the_processor() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..20_000 {
        let x =
            (rng.i64(..) >> rng.u32(..64)) as f64 * 2f64.powi(rng.i32(-200..140) >> rng.u32(..8));
        let value = Float::from(x);
        let near = x as f32;
        let below = if f64::from(near) > x {
            near.next_down()
        } else {
            near
        };
        let above = if f64::from(near) < x {
            near.next_up()
        } else {
            near
        };
        for (rounding, single, whole) in [
            (Rounding::NearestEven, near, x.round_ties_even()),
            (Rounding::Downward, below, x.floor()),
            (Rounding::Upward, above, x.ceil()),
            (
                Rounding::TowardZero,
                if x < 0.0 { above } else { below },
                x.trunc(),
            ),
        ] {
            assert_eq!(
                value.convert(F32, rounding),
                (single.into(), below == above)
            );
            assert_eq!(value.round_to_integral(rounding), whole.into());
        }
        assert_eq!(
            value.round_to_integral(Rounding::NearestAway),
            x.round().into()
        );

        let int = |width, value: i128| Int::from_le_bytes(width, &value.to_le_bytes());
        let width = rng.u32(1..120);
        let whole = x as i128;
        let half = 1 << (width - 1);
        assert_eq!(
            value.to_int(width, true),
            (-half..half).contains(&whole).then(|| int(width, whole))
        );
        assert_eq!(
            value.to_int(width, false),
            (0..2 * half).contains(&whole).then(|| int(width, whole))
        );
        let wide = rng.i128(..) >> rng.u32(..128);
        assert_eq!(
            Float::from_int(F32, &int(128, wide), true),
            (wide as f32).into()
        );
        assert_eq!(
            Float::from_int(F64, &int(128, wide), false),
            (wide as u128 as f64).into()
        );
    }
}

#[test]
fn nans_and_zeros_follow_fixed_rules() {
    for format in [F16, F32, F64, F80, F128] {
        let zero = Float::zero(format);
        let one = Float::one(format);
        let nan = Float::nan(format).unwrap();
        assert_eq!(
            [
                zero / zero,
                one % zero,
                one + nan,
                nan.maximum(one),
                one.minimum(nan)
            ],
            [nan; 5]
        );
        assert_eq!([one - -nan, -nan * nan], [-nan; 2]);
        assert_eq!([nan.maxnum(one), one.minnum(nan)], [one; 2]);
        assert_eq!(
            [
                (-zero).maximum(zero),
                one - one,
                zero.minimum(-zero),
                -one % one
            ],
            [zero, zero, -zero, -zero]
        );
        assert_eq!(
            (zero.compare(-zero), nan.compare(nan)),
            (Some(std::cmp::Ordering::Equal), None)
        );
        assert_eq!(nan.to_int(32, true), None);
    }
    assert_eq!(-Float::zero(F8E4M3FNUZ), Float::zero(F8E4M3FNUZ));
    assert!(Float::nan(F8E4M3FNUZ).unwrap().abs().is_nan());
}

#[test]
fn wide_formats_round_their_last_bit() {
    let third = |format| (Float::one(format) / Float::from_f64(format, 3.0)).to_bits();
    assert_eq!(third(F80), 0x3FFD_AAAA_AAAA_AAAA_AAAB);
    assert_eq!(third(F128), 0x3FFD_5555_5555_5555_5555_5555_5555_5555);
}
