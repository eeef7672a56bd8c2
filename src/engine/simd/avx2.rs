//! The three shuffles of AVX2 that keep to the halves of a vector. Elsewhere they give `None`.

use fearless_simd::prelude::*;

pub const fn is_used<S: Simd>() -> bool {
    cfg!(target_arch = "x86_64") && S::i16s::LEN == 16
}

/// Where a lane's 32 bits are, counted through both vectors.
#[inline(always)]
pub fn place_of<S: Simd>(lane: usize) -> usize {
    const BY_LANE: u64 = 0xfedc_7654_ba98_3210;
    if is_used::<S>() { (BY_LANE >> (4 * lane) & 15) as usize } else { lane }
}

macro_rules! shuffle {
    ($name:ident, |$a:ident, $b:ident| $body:expr) => {
        #[inline(always)]
        #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
        pub fn $name<S: Simd>(pair: [S::i16s; 2]) -> Option<[S::i16s; 2]> {
            #[cfg(target_arch = "x86_64")]
            if let (true, Some(avx2)) = (is_used::<S>(), pair[0].token().level().as_avx2()) {
                use std::arch::x86_64::*;

                use fearless_simd::i16x16;

                fearless_simd::kernel!(
                    #[inline(always)]
                    fn shuffle(avx2: Avx2, $a: __m256i, $b: __m256i) -> [__m256i; 2] {
                        $body
                    }
                );
                let raw = |i: usize| i16x16::from_slice(avx2, pair[i].as_slice()).into();
                let shuffled = shuffle(avx2, raw(0), raw(1));
                let wrapped = |i: usize| {
                    let vector: i16x16<_> = shuffled[i].simd_into(avx2);
                    S::i16s::from_slice(pair[0].token(), vector.as_slice())
                };
                return Some([wrapped(0), wrapped(1)]);
            }
            None
        }
    };
}

shuffle!(interleave, |a, b| [_mm256_unpacklo_epi16(a, b), _mm256_unpackhi_epi16(a, b)]);
shuffle!(narrow, |a, b| [_mm256_packs_epi32(a, b); 2]);
shuffle!(deinterleave, |a, b| {
    let low = |words| _mm256_and_si256(words, _mm256_set1_epi32(0xffff));
    let high = |words| _mm256_srli_epi32::<16>(words);
    [_mm256_packus_epi32(low(a), low(b)), _mm256_packus_epi32(high(a), high(b))]
});
