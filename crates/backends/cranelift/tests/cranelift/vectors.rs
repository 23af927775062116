use fastrand::Rng;
use laminir_framework::{FloatFormat, Int, Type};

use crate::harness::{
    Kernel, Shape, bits, check_lanewise, float, generic, pack, random_lanes, unpack,
};

fn elements() -> [Type; 9] {
    let half = Type::float(FloatFormat::F16);
    [
        Type::I1,
        Type::integer(4),
        Type::I8,
        half,
        Type::integer(24),
        Type::I32,
        Type::F32,
        Type::F64,
        Type::integer(130),
    ]
}

fn defined(lanes: impl IntoIterator<Item = Int>) -> Vec<Option<Int>> {
    lanes.into_iter().map(Some).collect()
}

#[test]
fn shuffles() {
    let rng = &mut Rng::with_seed(1);
    for element in elements() {
        for _ in 0..8 {
            let source = Shape::new(element, rng.usize(1..20));
            let count = source.lanes.unwrap() as i32;
            let start = rng.i32(0..2 * count);
            let step = rng.i32(0..4);
            let source_of = |lane| {
                if step == 3 {
                    rng.i32(-1..2 * count)
                } else {
                    (start + lane * step) % (2 * count)
                }
            };
            let mask: Vec<i32> = (0..start + 1).map(source_of).collect();

            let code = format!("%r = llvm.shufflevector %a, %b {mask:?} : {source}");
            let inputs = [random_lanes(rng, source), random_lanes(rng, source)];
            let lanes = inputs.concat();
            let expected: Vec<_> = mask
                .iter()
                .map(|&lane| lanes.get(lane as usize).cloned())
                .collect();
            Kernel::new(&[source; 2], &code, Shape::new(element, mask.len()))
                .expect(&inputs, &expected);
        }
    }
}

#[test]
fn lanes_at_any_index() {
    let rng = &mut Rng::with_seed(2);
    for element in elements() {
        let [vector, scalar, index] = [
            Shape::new(element, 19),
            Shape::new(element, None),
            Shape::new(Type::I32, None),
        ];
        for lane in [0, 5, 18, 19, -1] {
            let inputs = [
                random_lanes(rng, vector),
                random_lanes(rng, scalar),
                vec![Int::new(32, lane)],
            ];
            let extracted = inputs[0].get(lane as usize).cloned();
            let mut inserted = vec![None; 19];
            if extracted.is_some() {
                inserted = defined(inputs[0].clone());
                inserted[lane as usize] = Some(inputs[1][0].clone());
            }
            for name in ["%c", "%known"] {
                let known = format!("%known = llvm.mlir.constant({lane} : i32) : i32");
                let extract =
                    format!("{known}\n%r = llvm.extractelement %a[{name} : i32] : {vector}");
                Kernel::new(&[vector, scalar, index], &extract, scalar)
                    .expect(&inputs, std::slice::from_ref(&extracted));
                let insert =
                    format!("{known}\n%r = llvm.insertelement %b, %a[{name} : i32] : {vector}");
                Kernel::new(&[vector, scalar, index], &insert, vector).expect(&inputs, &inserted);
            }
        }
    }
}

#[test]
fn bitcasts() {
    let rng = &mut Rng::with_seed(3);
    let shapes = [(1, 384), (8, 48), (24, 16), (32, 12), (128, 3), (192, 2)];
    let mut shapes = shapes
        .map(|(width, lanes)| Shape::new(Type::integer(width), lanes))
        .to_vec();
    shapes.extend([
        Shape::new(Type::integer(384), None),
        Shape::new(Type::F64, 6),
    ]);
    for &from in &shapes {
        for &to in &shapes {
            let input = random_lanes(rng, from);
            let expected = unpack(
                &pack(&input),
                to.element.width().unwrap(),
                to.lanes.unwrap_or(1),
            );
            let kernel = Kernel::new(&[from], &generic("bitcast", "", &[from], to), to);
            assert_eq!(kernel.run(&[input]), expected, "{from} to {to}");
        }
    }
}

/// A mask from a comparison of one width is combined with another, passes a branch, and selects a third.
#[test]
fn masks_change_their_width() {
    let rng = &mut Rng::with_seed(4);
    let types = [Type::I8, Type::I16, Type::I32, Type::I64];
    for (index, first) in types.into_iter().enumerate() {
        for data in types {
            for lanes in [16, 23] {
                let [a, b, c, mask] =
                    [first, types[(index + 1) % 4], data, Type::I1].map(|ty| Shape::new(ty, lanes));
                let code = format!(
                    "%zero = llvm.mlir.zero : {a}
                     %negative = llvm.icmp \"slt\" %a, %zero : {a}
                     %odd = llvm.trunc %b : {b} to {mask}
                     %either = llvm.xor %negative, %odd : {mask}
                     %ones = llvm.sext %negative : {mask} to {c}
                     llvm.br ^next(%either : {mask})
                     ^next(%passed: {mask}):
                     %r = llvm.select %passed, %c, %ones : {mask}, {c}"
                );
                check_lanewise(rng, &[a, b, c], &code, c, &|lane| {
                    let ones = Int::from_bool(lane[0].is_negative()).sext(lane[2].width());
                    Some(if lane[0].is_negative() != lane[1].bit(0) {
                        lane[2].clone()
                    } else {
                        ones
                    })
                });
            }
        }
    }
}

#[test]
fn reductions() {
    type Step = fn(&Int, &Int) -> Int;
    let steps: [(&str, Step); 7] = [
        ("add", Int::add),
        ("mul", Int::mul),
        ("and", Int::and),
        ("or", Int::or),
        ("xor", Int::xor),
        ("smax", Int::smax),
        ("umin", Int::umin),
    ];
    let rng = &mut Rng::with_seed(5);
    for element in [1, 8, 24, 32, 64].map(Type::integer) {
        for (name, step) in steps {
            let [vector, scalar] = [
                Shape::new(element, rng.usize(1..40)),
                Shape::new(element, None),
            ];
            let kernel = Kernel::new(
                &[vector],
                &generic(&format!("intr.vector.reduce.{name}"), "", &[vector], scalar),
                scalar,
            );
            for _ in 0..8 {
                let lanes = random_lanes(rng, vector);
                let expected = lanes.iter().cloned().reduce(|sum, lane| step(&sum, &lane));
                kernel.expect(&[lanes], &[expected]);
            }
        }
    }

    let shapes = [Shape::new(Type::F32, None), Shape::new(Type::F32, 9)];
    let kernel = Kernel::new(
        &shapes,
        &generic("intr.vector.reduce.fadd", "", &shapes, shapes[0]),
        shapes[0],
    );
    for _ in 0..100 {
        let inputs = shapes.map(|shape| random_lanes(rng, shape));
        let terms = inputs
            .iter()
            .flatten()
            .map(|lane| float(FloatFormat::F32, lane));
        kernel.expect(
            &inputs,
            &[terms.reduce(|sum, term| sum.add(term)).map(bits)],
        );
    }
}

#[test]
fn masked_accesses() {
    let rng = &mut Rng::with_seed(6);
    for element in [
        Type::I8,
        Type::float(FloatFormat::F16),
        Type::F32,
        Type::I64,
    ] {
        let [data, mask] = [element, Type::I1].map(|ty| Shape::new(ty, 19));
        let pointers = "vector<19x!llvm.ptr>";
        // A lane that is off gets an address that would fault.
        let reversed = format!(
            "%back = llvm.mlir.constant(dense<{:?}> : vector<19xi32>) : vector<19xi32>
             %all = llvm.getelementptr %at0[%back] : (!llvm.ptr, vector<19xi32>) -> {pointers}, {element}
             %null = llvm.mlir.zero : {pointers}
             %places = llvm.select %b, %all, %null : {mask}, {pointers}",
            Vec::from_iter((0..19).rev())
        );
        let reload = format!("%r = llvm.load %at0 {{alignment = 1}} : !llvm.ptr -> {data}");
        let codes = [
            format!(
                "%r = llvm.intr.masked.load %at0, %b, %c {{alignment = 1 : i32}} : (!llvm.ptr, {mask}, {data}) -> {data}"
            ),
            format!(
                "{reversed}\n%r = llvm.intr.masked.gather %places, %b, %c {{alignment = 1 : i32}} : ({pointers}, {mask}, {data}) -> {data}"
            ),
            format!(
                "%r = \"llvm.intr.masked.expandload\"(%at0, %b, %c) : (!llvm.ptr, {mask}, {data}) -> {data}"
            ),
            format!(
                "llvm.intr.masked.store %c, %at0, %b {{alignment = 1 : i32}} : {data}, {mask} into !llvm.ptr\n{reload}"
            ),
            format!(
                "{reversed}\nllvm.intr.masked.scatter %c, %places, %b {{alignment = 1 : i32}} : {data}, {mask} into {pointers}\n{reload}"
            ),
            format!(
                "\"llvm.intr.masked.compressstore\"(%c, %at0, %b) : ({data}, !llvm.ptr, {mask}) -> ()\n{reload}"
            ),
        ];
        for (kind, code) in codes.iter().enumerate() {
            let kernel = Kernel::new(&[data, mask, data], code, data);
            for round in 0..8 {
                let mut inputs = [data, mask, data].map(|shape| random_lanes(rng, shape));
                if round < 2 {
                    inputs[1].fill(Int::from_bool(round == 0));
                }
                let [memory, mask, given] = &inputs;
                let is_load = kind < 3;
                let mut expected = if is_load {
                    given.clone()
                } else {
                    memory.clone()
                };
                for (packed, lane) in (0..19).filter(|&lane| mask[lane].is_one()).enumerate() {
                    let place = [lane, 18 - lane, packed][kind % 3];
                    if is_load {
                        expected[lane] = memory[place].clone();
                    } else {
                        expected[place] = given[lane].clone();
                    }
                }
                kernel.expect(&inputs, &defined(expected));
            }
        }
    }
}
