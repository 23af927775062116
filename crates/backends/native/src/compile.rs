//! The steps from a module to code.

use laminir::backend::Product;
use laminir::{Body, DataLayout, Diagnostic, Location, Result};
use laminir_mlir::Bridge;

use crate::executable::link;
use crate::llvm::{self, Machine, Unit};
use crate::prepare::{Goal, Prepared, prepare};
use crate::process::Program;

/// These fold and simplify greedily, so they run only where they are needed.
const VECTOR_PASSES: &str = "func.func(lower-vector-mask,lower-vector-multi-reduction),\
    convert-vector-to-scf{full-unroll=true},convert-vector-to-llvm";
const VIEW_PASSES: &str = "expand-realloc,expand-strided-metadata";

/// The only affine ops and loops left are those that the passes above make.
const FINAL_PASSES: &str = "lower-affine,convert-scf-to-cf,\
    finalize-memref-to-llvm{use-aligned-alloc=true use-generic-functions=true},\
    convert-to-llvm,reconcile-unrealized-casts";

/// The module, loaded into this process and ready to run `entry`.
pub(crate) fn program(module: Body, entry: &str) -> Result<Program> {
    require_host_index(&module)?;
    let threads = rayon::current_num_threads();
    let goal = Goal {
        entry: Some(entry),
        is_threaded: threads > 1,
        is_defined: llvm::is_in_c_library,
    };
    let prepared = prepare(module, &goal)?;
    let unit = translate(&prepared)?;
    let location = prepared.location;
    let code = Machine::new(None).and_then(|machine| {
        optimize(&unit, &prepared, &machine, Some(["laminir_start"; 2]))?;
        llvm::Loaded::new(&machine.object(unit)?, c"laminir_start")
    });
    let code = code.map_err(|problem| Diagnostic::error(location, problem))?;
    Ok(Program {
        code,
        threads,
        location,
        failures: prepared.failures,
    })
}

pub(crate) fn file(module: Body, product: Product, cpu: Option<&str>) -> Result<Vec<u8>> {
    require_host_index(&module)?;
    let machine =
        Machine::new(cpu).map_err(|problem| Diagnostic::error(Location::UNKNOWN, problem))?;
    let entry = if let Product::Executable(entry) = product {
        Some(entry)
    } else {
        None
    };
    let prepared = prepare(
        module,
        &Goal {
            entry,
            is_threaded: true,
            is_defined: |_| true,
        },
    )?;
    let unit = translate(&prepared)?;
    let bytes = optimize(
        &unit,
        &prepared,
        &machine,
        entry.map(|_| ["laminir_main", "main"]),
    )
    .and_then(|()| match product {
        Product::LlvmIr => Ok(unit.to_text().into()),
        Product::Assembly => machine.assembly(unit),
        Product::Object => machine.object(unit),
        Product::Executable(_) => link(&machine.object(unit)?)
            .map_err(|problem| format!("cannot link the executable: {problem}")),
    });
    bytes.map_err(|problem| Diagnostic::error(prepared.location, problem))
}

/// Even a module with no `index` needs one, for the sizes in its memrefs.
fn require_host_index(module: &Body) -> Result {
    let width = DataLayout::of(module, None).index_width();
    if width != 64 {
        let message = format_args!(
            "has an index of {width} bits by its data layout, but native code needs 64"
        );
        return Err(module.error_at(module.root(), message));
    }
    let mut nested = module
        .nested_ops()
        .into_iter()
        .filter_map(|op| module.nested(op));
    nested.try_for_each(require_host_index)
}

fn translate(prepared: &Prepared) -> Result<Unit> {
    let bridge = Bridge::new();
    let mut module = bridge.export(&prepared.module)?;
    let steps = [
        (VECTOR_PASSES, prepared.has_vector_ops),
        (VIEW_PASSES, prepared.has_views),
        (FINAL_PASSES, true),
    ];
    for (passes, _) in steps.into_iter().filter(|step| step.1) {
        bridge.run_passes(&mut module, passes)?;
    }
    Unit::translate(&bridge, &module)
}

/// `start` is a function of the runtime to export, and the name to give it.
fn optimize(
    unit: &Unit,
    prepared: &Prepared,
    machine: &Machine,
    start: Option<[&str; 2]>,
) -> Result<(), String> {
    machine.adopt(unit);
    unit.verify()?;
    unit.hide_all_but(&prepared.exports);
    if unit.has_parallel_loops() {
        // Constants and known strides must reach a loop while it is still a plain call.
        machine.run_passes(
            unit,
            c"function(sroa,instsimplify),ipsccp,function(instsimplify),ipsccp",
        )?;
    }
    unit.link_runtime(prepared)?;
    unit.fork_loops();
    if let Some([name, exported]) = start {
        unit.export(name, exported)?;
    }
    machine.adopt(unit);
    machine.run_passes(unit, c"globaldce,default<O3>")
}
