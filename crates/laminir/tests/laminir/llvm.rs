//! The `llvm` dialect from Rust: layouts, builders, and the C library.

use laminir::llvm::{self, Layout, Linkage};
use laminir::prelude::*;
use laminir::{DataLayout, build_module};

use crate::context;

#[test]
fn types_are_laid_out_as_on_a_64_bit_host() {
    let vector = |lanes, element| Type::from(VectorType::new([lanes], element));
    let cases = [
        (Type::I1, (1, 1, 1)),
        (Type::integer(24), (4, 3, 4)),
        (Type::I64, (8, 8, 8)),
        (Type::integer(200), (32, 25, 16)),
        (Type::float(FloatFormat::F80), (16, 10, 16)),
        (vector(3, Type::F32), (16, 12, 16)),
        (vector(9, Type::I1), (2, 2, 2)),
        (vector(4, llvm::ptr()), (32, 32, 32)),
        (llvm::array_of(3, Type::integer(24)), (12, 12, 4)),
        (llvm::struct_of([]), (0, 0, 1)),
    ];
    for (ty, wanted) in cases {
        let layout = Layout::of(ty).unwrap();
        assert_eq!(
            (layout.size, layout.store_size, layout.alignment),
            wanted,
            "{ty}"
        );
    }

    let record = Layout::of(llvm::struct_of([Type::I8, Type::integer(128), Type::I16])).unwrap();
    assert_eq!((record.size, &record.offsets[..]), (48, &[0, 16, 32][..]));
    assert_eq!(Layout::of(llvm::array_of(u64::MAX, Type::I16)), None);
    assert_eq!(Layout::of(llvm::VoidType.into()), None);
}

#[test]
fn a_data_layout_gives_pointers_their_size() {
    let text = "module attributes {dlti.dl_spec = #dlti.dl_spec<!llvm.ptr = dense<32> : vector<3xi64>>} {}";
    let module = context().parse("in.mlir", text).unwrap();
    let size = DataLayout::of(&module, None).size(llvm::struct_of([Type::I8, llvm::ptr()]));
    assert_eq!(
        size.map(|size| (size.bytes(), size.alignment)),
        Some((8, 4))
    );
}

#[test]
fn a_program_is_built_run_and_translated() -> Result {
    let printf = llvm::variadic_func_type([llvm::ptr()], Some(Type::I32));
    let module = build_module(&context(), Location::UNKNOWN, |rw| {
        rw.build(llvm::Global::string("format", b"!%d\n\0"));
        rw.build(llvm::Func::new("printf", printf));
        let main = rw.build(llvm::Func::with_linkage(
            "main",
            llvm::func_type([], None),
            Linkage::External,
        ));
        rw.inside(main, |rw| {
            rw.block(rw.regions(rw.root())[0], &[], |rw, _| {
                let start = rw.value(llvm::AddressOf::of("format"));
                let format = rw.value(llvm::Gep::at(start, Type::I8, &[1.into()]));
                let number = rw.value(llvm::Constant::integer(Type::I32, 42));
                rw.build(llvm::Call::direct("printf", printf, &[format, number]));
                rw.build(llvm::Return::new(None));
            })
        });
        Ok(())
    })?;
    assert_eq!(Interpreter::default().output_of(&module)?, "42\n");
    let text = laminir::llvm_ir::translate(&module, &Default::default())?;
    assert!(
        text.contains("call i32 (ptr, ...) @printf(ptr %v0, i32 42)"),
        "{text}"
    );
    Ok(())
}

#[test]
fn the_c_library_gives_the_bits_that_math_does() {
    let names = "sqrt cbrt exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh asinh acosh \
                 atanh erf erfc ceil floor round roundeven trunc";
    let context = context();
    for (ty, suffix) in [(Type::F32, "f"), (Type::F64, "")] {
        for name in names.split(' ') {
            let text = format!(
                "llvm.func @{name}{suffix}({ty}) -> {ty}
                 func.func @both(%x: {ty}) -> ({ty}, {ty}) {{
                   %op = math.{name} %x : {ty}
                   %call = llvm.call @{name}{suffix}(%x) : ({ty}) -> {ty}
                   return %op, %call : {ty}, {ty}
                 }}"
            );
            let module = context.parse("in.mlir", text).unwrap();
            for x in [-2.5, 0.3, 7.1] {
                let x = Attribute::float(ty, Float::from_f64(ty.as_float().unwrap(), x));
                let returned =
                    Interpreter::default().call(&module, "both", &[x.into()], &mut std::io::sink());
                let results = returned.unwrap().unwrap().results;
                assert!(
                    results[0].is_some() && results[0] == results[1],
                    "{name}({x}): {results:?}"
                );
            }
        }
    }
}
