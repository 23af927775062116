//! Simplifying `linalg.pack` and `linalg.unpack`.

use laminir::prelude::*;
use laminir_tensor as tensor;

use super::moves::resized_splat;
use crate::edit::{is_castable, replace_casting};
use crate::{Pack, Packing, UnPack, shape_of};

patterns! {
    pub PATTERNS;
    /// A constant splat that is packed with the same padding is a constant.
    pack_splat;
    /// A constant splat that is unpacked is a constant.
    unpack_splat;
    /// Full tiles need no padding.
    drop_padding;
    /// Packing with no padding undoes an unpacking.
    pack_of_unpack;
    /// Unpacking to the same sizes undoes a packing.
    unpack_of_pack;
    /// A packing takes its tensors from before casts that only forget sizes.
    bypass_pack_casts;
    /// An unpacking takes its tensors from before casts that only forget sizes.
    bypass_unpack_casts;
    /// An unpacking takes only the shape of its init, so that need not be computed.
    unpack_into_earlier_init;
    /// A slice that cuts off less than the last tiles is unpacked directly.
    slice_of_unpack;
}

fn pack_splat(op: &View<Pack>, rw: &mut Rewriter) -> Option<()> {
    let constant = resized_splat(op.source, op.result, rw)?;
    if let Some(padding) = op.padding {
        require(rw.constant(padding)? == constant.as_dense()?.element(0)?)?;
    }
    rw.replace(op, constant)
}

fn unpack_splat(op: &View<UnPack>, rw: &mut Rewriter) -> Option<()> {
    rw.replace(op, resized_splat(op.source, op.result, rw)?)
}

/// The same packing, with each constant tile size made static.
fn folded(packing: Packing, body: &Body) -> Packing {
    let tiles = packing.tiles.iter().map(|tile| tile.folded(body)).collect();
    Packing { tiles, ..packing }
}

fn drop_padding(op: &View<Pack>, rw: &mut Rewriter) -> Option<()> {
    op.padding?;
    let packing = folded(op.packing(rw)?, rw);
    let plain = shape_of(op.source, rw);
    require(packing.has_full_tiles(plain, &packing.static_tiles()))?;
    packing
        .check(plain, shape_of(op.init, rw), op.static_tiles, false)
        .ok()?;
    rw.set(op, Pack::PADDING, None)
}

fn pack_of_unpack(op: &View<Pack>, rw: &mut Rewriter) -> Option<()> {
    let unpack = rw.producer::<UnPack>(op.source)?;
    require(
        op.padding.is_none() && folded(op.packing(rw)?, rw) == folded(unpack.packing(rw)?, rw),
    )?;
    require(is_castable(unpack.source, op.result, rw))?;
    replace_casting(rw, op.id, &[unpack.source])
}

fn unpack_of_pack(op: &View<UnPack>, rw: &mut Rewriter) -> Option<()> {
    let pack = rw.producer::<Pack>(op.source)?;
    let packing = folded(op.packing(rw)?, rw);
    require(packing == folded(pack.packing(rw)?, rw) && is_castable(pack.source, op.result, rw))?;

    // Along a tiled dimension, the init may be shorter or longer than what was packed.
    let has_same_size = |&dimension: &usize| {
        let is_size = |of, other| {
            tensor::known_size(of, dimension, rw)
                .is_some_and(|size| tensor::is_size_of(size, other, dimension, rw))
        };
        op.init == pack.source || is_size(op.init, pack.source) || is_size(pack.source, op.init)
    };
    require(packing.inner.iter().all(has_same_size))?;
    replace_casting(rw, op.id, &[pack.source])
}

/// The tile sizes for an op on these tensors, unless that op would not be valid. The sizes that
/// are static in the packed type must be static in the op.
fn tiles_for(
    packing: &Packing,
    plain: Value,
    packed: Value,
    may_pad: bool,
    body: &Body,
) -> Option<(Vec<Value>, Vec<i64>)> {
    let packed_shape = shape_of(packed, body);
    let mut tiles = packing.tiles.clone();
    for (tile, &in_type) in tiles.iter_mut().zip(&packed_shape[packing.outer.len()..]) {
        if in_type != DYNAMIC {
            require(
                tile.folded(body)
                    .as_static()
                    .is_none_or(|size| size == in_type),
            )?;
            *tile = Mixed::Static(in_type);
        }
    }
    let (values, sizes) = Mixed::split(&tiles);
    packing
        .check(shape_of(plain, body), packed_shape, &sizes, may_pad)
        .ok()?;
    Some((values, sizes))
}

fn bypass_pack_casts(op: &View<Pack>, rw: &mut Rewriter) -> Option<()> {
    let [source, init] = [op.source, op.init].map(|it| tensor::Cast::most_static(it, rw));
    require([source, init] != [op.source, op.init])?;
    let (tiles, static_tiles) =
        tiles_for(&op.packing(rw)?, source, init, op.padding.is_some(), rw)?;
    let new = rw
        .copy_of(op)
        .with(Pack::SOURCE, source)
        .with(Pack::INIT, init);
    let new = new
        .with(Pack::TILES, &tiles)
        .with(Pack::STATIC_TILES, &static_tiles);
    let packed = rw.value(new.with_result_types(&[rw.type_of(init)]));
    replace_casting(rw, op.id, &[packed])
}

fn bypass_unpack_casts(op: &View<UnPack>, rw: &mut Rewriter) -> Option<()> {
    let [source, init] = [op.source, op.init].map(|it| tensor::Cast::most_static(it, rw));
    require([source, init] != [op.source, op.init])?;
    let (tiles, static_tiles) = tiles_for(&op.packing(rw)?, init, source, true, rw)?;
    let new = rw
        .copy_of(op)
        .with(UnPack::SOURCE, source)
        .with(UnPack::INIT, init);
    let new = new
        .with(UnPack::TILES, &tiles)
        .with(UnPack::STATIC_TILES, &static_tiles);
    let unpacked = rw.value(new.with_result_types(&[rw.type_of(init)]));
    replace_casting(rw, op.id, &[unpacked])
}

fn unpack_into_earlier_init(op: &View<UnPack>, rw: &mut Rewriter) -> Option<()> {
    rw.set(op, UnPack::INIT, tensor::tied_init(op.init, rw)?)
}

fn slice_of_unpack(op: &View<tensor::ExtractSlice>, rw: &mut Rewriter) -> Option<()> {
    let unpack = rw.producer::<UnPack>(op.source)?;
    let slice = op.slice();
    let shape = shape_of(op.result, rw);
    require(rw.has_one_use(op.source) && shape.len() == slice.sizes.len())?;
    require(slice.is_same(&tensor::Slice::leading(slice.sizes.clone()), rw))?;

    let packed = unpack.packing(rw)?.packed_shape(shape, unpack.static_tiles);
    require(!packed.contains(&DYNAMIC) && packed == shape_of(unpack.source, rw))?;
    let init = slice.build(rw, unpack.init);
    let new = rw.copy_of(&unpack).with(UnPack::INIT, init);
    rw.replace(op, new.with_result_types(&[rw.type_of(init)]))
}
