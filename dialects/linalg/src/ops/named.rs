//! The named ops, each stated once: its name, its [loops](crate::loops), and what it
//! [computes](crate::payload). Its region, syntax, verifier and semantics follow from that line, and
//! so do its generalization, specialization and tiling.

use laminir::prelude::*;

use super::{Definition, Named, NamedSyntax, verify_named};
use super::{Shaped, effects, is_speculatable};
use crate::payload::Payload::{Cast, Function, Pool, Product, Quantized, Random, Scalar};
use crate::{ElementwiseKind as Kind, Outline, Structured, TypeFn};

/// Declares a family of named ops with these properties, and the table of their definitions.
macro_rules! named_ops {
    (
        $(#[$family_doc:meta])* $family:ident { $($properties:tt)* }
        $($(#[doc = $doc:literal])* $op:ident = $name:literal, $loops:literal, $payload:expr;)*
    ) => {
        $(#[$family_doc])*
        #[derive(Op)]
        #[op(syntax = NamedSyntax, verify = |op, v| verify_named(op.id, v))]
        #[op(traits(RecursiveEffects, SingleBlock), implements(Structured))]
        #[op(effects = |op, body| effects(op.id, body))]
        #[op(speculatable = |op, body| is_speculatable(op.id, body))]
        #[op(members($($(#[doc = $doc])* $op(name = $name),)*))]
        pub struct $family {
            /// What is read.
            pub inputs: Vec<Operand>,
            /// The one tensor that the result starts as, or the buffer that is written.
            pub inits: Vec<Operand<Shaped>>,
            $($properties)*
            /// What one iteration computes. The custom form leaves it out.
            #[op(needs_block)]
            pub body: Region,
            /// The outcome, if the init is a tensor.
            pub results: Vec<Output<RankedTensor>>,
        }

        impl $family {
            /// In the order of its kinds.
            pub(super) const DEFINITIONS: &[Definition] = &[$(Definition { loops: $loops, payload: $payload }),*];
        }
    };
}

named_ops! {
    /// The named ops that have no properties.
    PlainOp {}
    /// Elementwise: `e` to the power.
    Exp = "linalg.exp", "", Function(Kind::Exp);
    /// Elementwise: the natural logarithm.
    Log = "linalg.log", "", Function(Kind::Log);
    /// Elementwise: the magnitude.
    Abs = "linalg.abs", "", Function(Kind::Abs);
    /// Elementwise: rounds up.
    Ceil = "linalg.ceil", "", Function(Kind::Ceil);
    /// Elementwise: rounds down.
    Floor = "linalg.floor", "", Function(Kind::Floor);
    /// Elementwise: the negation.
    Negf = "linalg.negf", "", Function(Kind::Negf);
    /// Elementwise: one over it.
    Reciprocal = "linalg.reciprocal", "", Function(Kind::Reciprocal);
    /// Elementwise: rounds to the nearest, and halves away from zero.
    Round = "linalg.round", "", Function(Kind::Round);
    /// Elementwise: the square root.
    Sqrt = "linalg.sqrt", "", Function(Kind::Sqrt);
    /// Elementwise: one over the square root.
    Rsqrt = "linalg.rsqrt", "", Function(Kind::Rsqrt);
    /// Elementwise: its product with itself.
    Square = "linalg.square", "", Function(Kind::Square);
    /// Elementwise: the hyperbolic tangent.
    Tanh = "linalg.tanh", "", Function(Kind::Tanh);
    /// Elementwise: the error function.
    Erf = "linalg.erf", "", Function(Kind::Erf);
    /// Elementwise: the sum. Of `i1`s, whether either is set.
    Add = "linalg.add", "", Function(Kind::Add);
    /// Elementwise: the difference.
    Sub = "linalg.sub", "", Function(Kind::Sub);
    /// Elementwise: the product.
    Mul = "linalg.mul", "", Function(Kind::Mul);
    /// Elementwise: the quotient, with integers read as signed.
    Div = "linalg.div", "", Function(Kind::Div);
    /// Elementwise: the quotient of unsigned integers.
    DivUnsigned = "linalg.div_unsigned", "", Function(Kind::DivUnsigned);
    /// Elementwise: the greater, with integers read as signed. A NaN wins.
    Max = "linalg.max", "", Function(Kind::MaxSigned);
    /// Elementwise: the lesser, with integers read as signed. A NaN wins.
    Min = "linalg.min", "", Function(Kind::MinSigned);
    /// Elementwise: the first to the power of the second.
    Powf = "linalg.powf", "", Function(Kind::Powf);
    /// Elementwise: the second if the first is true, and else the third.
    Select = "linalg.select", "", Function(Kind::Select);
    /// Sets every element to a scalar.
    Fill = "linalg.fill", "", Scalar;
    /// Fills a matrix with pseudo-random numbers. It takes a minimum, a maximum and a seed.
    FillRng2D = "linalg.fill_rng_2d", "mn: , , -> m n", Random;
    /// Adds the dot product of two vectors.
    Dot = "linalg.dot", "k: k, k ->", Product;
    /// Adds the product of a matrix and a vector.
    Matvec = "linalg.matvec", "mk: m k, k -> m", Product;
    /// Adds the product of a vector and a matrix.
    Vecmat = "linalg.vecmat", "nk: k, k n -> n", Product;
    /// `linalg.matvec` for each of a batch.
    BatchMatvec = "linalg.batch_matvec", "bmk: b m k, b k -> b m", Product;
    /// `linalg.vecmat` for each of a batch.
    BatchVecmat = "linalg.batch_vecmat", "bnk: b k, b k n -> b n", Product;
    /// Adds the product of a matrix and a transposed one, both laid out in tiles.
    Mmt4d = "linalg.mmt4d", "MNKmnk: M K m k, N K n k -> M N m n", Product;
    /// `linalg.mmt4d` for each of a batch.
    BatchMmt4d = "linalg.batch_mmt4d", "bMNKmnk: b M K m k, b N K n k -> b M N m n", Product;
    /// Adds the product of two matrices, each less its zero point.
    QuantizedMatmul = "linalg.quantized_matmul", "mnk: m k, k n, , -> m n", Quantized;
    /// `linalg.quantized_matmul` for each of a batch.
    QuantizedBatchMatmul = "linalg.quantized_batch_matmul", "bmnk: b m k, b k n, , -> b m n", Quantized;
    /// Adds a convolution in one dimension, with no channels.
    Conv1D = "linalg.conv_1d", "wx: w+x, x -> w", Product;
    /// Adds a convolution in two dimensions, with no channels.
    Conv2D = "linalg.conv_2d", "hwyx: h+y w+x, y x -> h w", Product;
    /// Adds a convolution in three dimensions, with no channels.
    Conv3D = "linalg.conv_3d", "dhwzyx: d+z h+y w+x, z y x -> d h w", Product;
}

named_ops! {
    /// The named op that converts elements.
    CopyOp {
        /// How integers are read, if not as signed.
        pub cast: Option<Prop<TypeFn>>,
    }
    /// Converts each element to the type of the init.
    CopyElements = "linalg.copy", "", Cast;
}

named_ops! {
    /// The contractions whose indexing maps can be chosen.
    MatmulOp {
        /// The map of each operand. Other maps than the usual ones transpose or broadcast.
        pub indexing_maps: Option<Prop<Vec<AffineMap>>>,
        /// How integers are read, if not as signed.
        pub cast: Option<Prop<TypeFn>>,
    }
    /// Adds the product of two matrices.
    Matmul = "linalg.matmul", "mnk: m k, k n -> m n", Product;
    /// `linalg.matmul` for each of a batch.
    BatchMatmul = "linalg.batch_matmul", "bmnk: b m k, b k n -> b m n", Product;
    /// Adds the products of a batch of matrices to one.
    BatchReduceMatmul = "linalg.batch_reduce_matmul", "bmnk: b m k, b k n -> m n", Product;
    /// Adds the products of two operands, summed over the loops that the map of the init lacks.
    Contract = "linalg.contract", "", Product;
}

named_ops! {
    /// The convolutions and poolings that slide a window over an image. A pooling takes only the
    /// shape of its second input.
    WindowOp {
        /// How far the window moves along each dimension. The default is 1.
        pub strides: Option<Prop<DenseElements>>,
        /// How far apart the elements of the window are. The default is 1.
        pub dilations: Option<Prop<DenseElements>>,
    }
    /// Adds the convolution of an NWC image and a filter in WCF.
    Conv1DNwcWcf = "linalg.conv_1d_nwc_wcf", "nwfxc: n w+x c, x c f -> n w f", Product;
    /// Adds the convolution of an NCW image and a filter in FCW.
    Conv1DNcwFcw = "linalg.conv_1d_ncw_fcw", "nfwcx: n c w+x, f c x -> n f w", Product;
    /// Adds the convolution of an NHWC image and a filter in HWCF.
    Conv2DNhwcHwcf = "linalg.conv_2d_nhwc_hwcf", "nhwfyxc: n h+y w+x c, y x c f -> n h w f", Product;
    /// Adds the convolution of an NHWC image and a filter in HWCF, each less its zero point.
    Conv2DNhwcHwcfQ = "linalg.conv_2d_nhwc_hwcf_q", "nhwfyxc: n h+y w+x c, y x c f, , -> n h w f", Quantized;
    /// Adds the convolution of an NHWC image and a filter in FHWC.
    Conv2DNhwcFhwc = "linalg.conv_2d_nhwc_fhwc", "nhwfyxc: n h+y w+x c, f y x c -> n h w f", Product;
    /// Adds the convolution of an NHWC image and a filter in FHWC, each less its zero point.
    Conv2DNhwcFhwcQ = "linalg.conv_2d_nhwc_fhwc_q", "nhwfyxc: n h+y w+x c, f y x c, , -> n h w f", Quantized;
    /// Adds the convolution of an NCHW image and a filter in FCHW.
    Conv2DNchwFchw = "linalg.conv_2d_nchw_fchw", "nfhwcyx: n c h+y w+x, f c y x -> n f h w", Product;
    /// Adds the convolution of an NCHW image and a filter in FCHW, each less its zero point.
    Conv2DNchwFchwQ = "linalg.conv_2d_nchw_fchw_q", "nfhwcyx: n c h+y w+x, f c y x, , -> n f h w", Quantized;
    /// Adds the grouped convolution of an NGCHW image and a filter in FGCHW.
    Conv2DNgchwFgchw = "linalg.conv_2d_ngchw_fgchw", "ngfhwcyx: n g c h+y w+x, f g c y x -> n g f h w", Product;
    /// Adds the grouped convolution of an NGCHW image and a filter in GFCHW.
    Conv2DNgchwGfchw = "linalg.conv_2d_ngchw_gfchw", "ngfhwcyx: n g c h+y w+x, g f c y x -> n g f h w", Product;
    /// Adds the grouped convolution of an NGCHW image and a filter in GFCHW, each less its zero point.
    Conv2DNgchwGfchwQ = "linalg.conv_2d_ngchw_gfchw_q", "ngfhwcyx: n g c h+y w+x, g f c y x, , -> n g f h w", Quantized;
    /// Adds the grouped convolution of an NHWGC image and a filter in GFHWC.
    Conv2DNhwgcGfhwc = "linalg.conv_2d_nhwgc_gfhwc", "nhwgfyxc: n h+y w+x g c, g f y x c -> n h w g f", Product;
    /// Adds the grouped convolution of an NHWGC image and a filter in GFHWC, each less its zero point.
    Conv2DNhwgcGfhwcQ = "linalg.conv_2d_nhwgc_gfhwc_q", "nhwgfyxc: n h+y w+x g c, g f y x c, , -> n h w g f", Quantized;
    /// Adds the convolution of an NDHWC image and a filter in DHWCF.
    Conv3DNdhwcDhwcf = "linalg.conv_3d_ndhwc_dhwcf", "ndhwfzyxc: n d+z h+y w+x c, z y x c f -> n d h w f", Product;
    /// Adds the convolution of an NDHWC image and a filter in DHWCF, each less its zero point.
    Conv3DNdhwcDhwcfQ = "linalg.conv_3d_ndhwc_dhwcf_q", "ndhwfzyxc: n d+z h+y w+x c, z y x c f, , -> n d h w f", Quantized;
    /// Adds the convolution of an NCDHW image and a filter in FCDHW.
    Conv3DNcdhwFcdhw = "linalg.conv_3d_ncdhw_fcdhw", "nfdhwczyx: n c d+z h+y w+x, f c z y x -> n f d h w", Product;
    /// Adds the depthwise convolution of an NWC image and a filter in WC.
    DepthwiseConv1DNwcWc = "linalg.depthwise_conv_1d_nwc_wc", "nwcx: n w+x c, x c -> n w c", Product;
    /// Adds the depthwise convolution of an NCW image and a filter in CW.
    DepthwiseConv1DNcwCw = "linalg.depthwise_conv_1d_ncw_cw", "nwcx: n c w+x, c x -> n c w", Product;
    /// Adds the depthwise convolution of an NWC image and a filter in WCM.
    DepthwiseConv1DNwcWcm = "linalg.depthwise_conv_1d_nwc_wcm", "nwcmx: n w+x c, x c m -> n w c m", Product;
    /// Adds the depthwise convolution of an NHWC image and a filter in HWC.
    DepthwiseConv2DNhwcHwc = "linalg.depthwise_conv_2d_nhwc_hwc", "nhwcyx: n h+y w+x c, y x c -> n h w c", Product;
    /// Adds the depthwise convolution of an NHWC image and a filter in HWC, each less its zero point.
    DepthwiseConv2DNhwcHwcQ = "linalg.depthwise_conv_2d_nhwc_hwc_q", "nhwcyx: n h+y w+x c, y x c, , -> n h w c", Quantized;
    /// Adds the depthwise convolution of an NCHW image and a filter in CHW.
    DepthwiseConv2DNchwChw = "linalg.depthwise_conv_2d_nchw_chw", "nhwcyx: n c h+y w+x, c y x -> n c h w", Product;
    /// Adds the depthwise convolution of an NHWC image and a filter in HWCM.
    DepthwiseConv2DNhwcHwcm = "linalg.depthwise_conv_2d_nhwc_hwcm", "nhwcmyx: n h+y w+x c, y x c m -> n h w c m", Product;
    /// Adds the depthwise convolution of an NHWC image and a filter in HWCM, each less its zero point.
    DepthwiseConv2DNhwcHwcmQ = "linalg.depthwise_conv_2d_nhwc_hwcm_q", "nhwcmyx: n h+y w+x c, y x c m, , -> n h w c m", Quantized;
    /// Adds the depthwise convolution of an NDHWC image and a filter in DHWC.
    DepthwiseConv3DNdhwcDhwc = "linalg.depthwise_conv_3d_ndhwc_dhwc", "ndhwzyxc: n d+z h+y w+x c, z y x c -> n d h w c", Product;
    /// Adds the depthwise convolution of an NCDHW image and a filter in CDHW.
    DepthwiseConv3DNcdhwCdhw = "linalg.depthwise_conv_3d_ncdhw_cdhw", "ndhwzyxc: n c d+z h+y w+x, c z y x -> n c d h w", Product;
    /// Adds the depthwise convolution of an NDHWC image and a filter in DHWCM.
    DepthwiseConv3DNdhwcDhwcm = "linalg.depthwise_conv_3d_ndhwc_dhwcm", "ndhwmzyxc: n d+z h+y w+x c, z y x c m -> n d h w c m", Product;
    /// The sum of the init and each window of an NWC image.
    PoolingNwcSum = "linalg.pooling_nwc_sum", "nwcx: n w+x c, x -> n w c", Pool(Kind::Add);
    /// The maximum of the init and each window of an NWC image.
    PoolingNwcMax = "linalg.pooling_nwc_max", "nwcx: n w+x c, x -> n w c", Pool(Kind::MaxSigned);
    /// The minimum of the init and each window of an NWC image.
    PoolingNwcMin = "linalg.pooling_nwc_min", "nwcx: n w+x c, x -> n w c", Pool(Kind::MinSigned);
    /// The unsigned maximum of the init and each window of an NWC image.
    PoolingNwcMaxUnsigned = "linalg.pooling_nwc_max_unsigned", "nwcx: n w+x c, x -> n w c", Pool(Kind::MaxUnsigned);
    /// The unsigned minimum of the init and each window of an NWC image.
    PoolingNwcMinUnsigned = "linalg.pooling_nwc_min_unsigned", "nwcx: n w+x c, x -> n w c", Pool(Kind::MinUnsigned);
    /// The sum of the init and each window of an NCW image.
    PoolingNcwSum = "linalg.pooling_ncw_sum", "ncwx: n c w+x, x -> n c w", Pool(Kind::Add);
    /// The maximum of the init and each window of an NCW image.
    PoolingNcwMax = "linalg.pooling_ncw_max", "ncwx: n c w+x, x -> n c w", Pool(Kind::MaxSigned);
    /// The sum of the init and each window of an NHWC image.
    PoolingNhwcSum = "linalg.pooling_nhwc_sum", "nhwcyx: n h+y w+x c, y x -> n h w c", Pool(Kind::Add);
    /// The maximum of the init and each window of an NHWC image.
    PoolingNhwcMax = "linalg.pooling_nhwc_max", "nhwcyx: n h+y w+x c, y x -> n h w c", Pool(Kind::MaxSigned);
    /// The minimum of the init and each window of an NHWC image.
    PoolingNhwcMin = "linalg.pooling_nhwc_min", "nhwcyx: n h+y w+x c, y x -> n h w c", Pool(Kind::MinSigned);
    /// The unsigned maximum of the init and each window of an NHWC image.
    PoolingNhwcMaxUnsigned = "linalg.pooling_nhwc_max_unsigned", "nhwcyx: n h+y w+x c, y x -> n h w c", Pool(Kind::MaxUnsigned);
    /// The unsigned minimum of the init and each window of an NHWC image.
    PoolingNhwcMinUnsigned = "linalg.pooling_nhwc_min_unsigned", "nhwcyx: n h+y w+x c, y x -> n h w c", Pool(Kind::MinUnsigned);
    /// The sum of the init and each window of an NCHW image.
    PoolingNchwSum = "linalg.pooling_nchw_sum", "nchwyx: n c h+y w+x, y x -> n c h w", Pool(Kind::Add);
    /// The maximum of the init and each window of an NCHW image.
    PoolingNchwMax = "linalg.pooling_nchw_max", "nchwyx: n c h+y w+x, y x -> n c h w", Pool(Kind::MaxSigned);
    /// The sum of the init and each window of an NDHWC image.
    PoolingNdhwcSum = "linalg.pooling_ndhwc_sum", "ndhwczyx: n d+z h+y w+x c, z y x -> n d h w c", Pool(Kind::Add);
    /// The maximum of the init and each window of an NDHWC image.
    PoolingNdhwcMax = "linalg.pooling_ndhwc_max", "ndhwczyx: n d+z h+y w+x c, z y x -> n d h w c", Pool(Kind::MaxSigned);
    /// The minimum of the init and each window of an NDHWC image.
    PoolingNdhwcMin = "linalg.pooling_ndhwc_min", "ndhwczyx: n d+z h+y w+x c, z y x -> n d h w c", Pool(Kind::MinSigned);
}

impl Structured for PlainOp {
    fn outline(&self, op: Op, body: &Body) -> Option<Outline> {
        Named::of(body.kind(op))?.outline(&self.inputs, &self.inits, [None, None], body)
    }
}

impl Structured for CopyOp {
    fn outline(&self, op: Op, body: &Body) -> Option<Outline> {
        Named::of(body.kind(op))?.outline(&self.inputs, &self.inits, [None, None], body)
    }
}

impl Structured for MatmulOp {
    fn outline(&self, op: Op, body: &Body) -> Option<Outline> {
        let Some(maps) = &self.indexing_maps else {
            return Named::of(body.kind(op))?.outline(
                &self.inputs,
                &self.inits,
                [None, None],
                body,
            );
        };
        let maps = maps.iter().map(|&map| map.clone()).collect();
        Some(Outline::new(&self.inputs, &self.inits, maps))
    }
}

impl Structured for WindowOp {
    fn outline(&self, op: Op, body: &Body) -> Option<Outline> {
        let steps = [self.strides.clone(), self.dilations.clone()];
        Named::of(body.kind(op))?.outline(&self.inputs, &self.inits, steps, body)
    }
}
