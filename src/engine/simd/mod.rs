//! Vector arithmetic in 16 and 32 bits, ChaCha8 in lanes, and a sorting network.
//!
//! Vector instructions are enabled only inside [`Simd::vectorize`](fearless_simd::Simd::vectorize),
//! so whatever touches a vector is `#[inline(always)]`, and any closure is tiny: one that the
//! compiler chose not to inline would run many times slower.

pub mod avx2;
pub mod lanes;
pub mod sorting;
pub mod streams;
mod widths;
