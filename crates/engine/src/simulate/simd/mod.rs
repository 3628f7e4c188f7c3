//! The instruction sets, and which of them to use, found at run time.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod byte_table;
#[cfg(target_arch = "aarch64")]
mod neon;
mod plain;
mod registers;
mod vector;

use std::fmt;
use std::str::FromStr;

use fearless_simd::Level;
use serde::{Deserialize, Serialize};

pub(super) use byte_table::ByteTable;
pub(super) use vector::{
    BLOCKS_IN_ROW, Block, InstructionSet, LANES, Lane, LaneSet, Row, Vector, count_lanes, has_lane,
    is_empty, set_bits,
};

/// A way to play games. All of them give the same results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kernel {
    /// AVX-512 as Ice Lake and Zen 4 have it.
    Avx512,
    /// AVX2.
    Avx2,
    /// Arm's NEON.
    Neon,
    /// Plain arrays and loops, on any CPU.
    Scalar,
}

impl Kernel {
    const ALL: [Self; 4] = [Self::Avx512, Self::Avx2, Self::Neon, Self::Scalar];

    /// The kernels that this CPU has, the fastest first.
    pub fn available() -> Vec<Self> {
        Self::ALL.into_iter().filter(|&kernel| Backend::of(kernel).is_some()).collect()
    }

    /// The fastest kernel that this CPU has.
    pub fn best() -> Self {
        Self::available().first().copied().unwrap_or(Self::Scalar)
    }

    /// What this CPU lacks for the kernel, as words that follow "it lacks".
    pub fn lacking(self) -> String {
        let (architecture, features) = match self {
            Self::Avx512 | Self::Avx2 => ("x86_64", missing_x86_features(self)),
            _ => ("aarch64", Vec::new()),
        };
        if features.is_empty() {
            format!("the {architecture} architecture")
        } else {
            features.join(", ")
        }
    }

    /// The kernel's value of `--kernel`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Avx512 => "avx512",
            Self::Avx2 => "avx2",
            Self::Neon => "neon",
            Self::Scalar => "scalar",
        }
    }
}

/// The lists are those that `fearless_simd` 1.3 asks for; it does not say which are missing.
#[cfg(target_arch = "x86_64")]
fn missing_x86_features(kernel: Kernel) -> Vec<&'static str> {
    macro_rules! detect {
        ($($name:tt)*) => { vec![$(($name, is_x86_feature_detected!($name))),*] };
    }
    let mut features = detect!("bmi1" "bmi2" "cmpxchg16b" "fma" "fxsr" "lzcnt" "movbe" "popcnt");
    features.extend(match kernel {
        Kernel::Avx2 => detect!("avx2" "f16c" "xsave"),
        _ => detect!(
            "avx512f" "avx512bitalg" "avx512bw" "avx512cd" "avx512dq" "avx512ifma" "avx512vbmi"
            "avx512vbmi2" "avx512vl" "avx512vnni" "avx512vpopcntdq" "adx" "aes" "gfni" "pclmulqdq"
            "rdrand" "rdseed" "sha" "vaes" "vpclmulqdq" "xsave" "xsavec" "xsaveopt" "xsaves"
        ),
    });
    features.into_iter().filter(|(_, is_there)| !is_there).map(|(name, _)| name).collect()
}

#[cfg(not(target_arch = "x86_64"))]
fn missing_x86_features(_: Kernel) -> Vec<&'static str> {
    Vec::new()
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A word that names no kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the kernels are auto, avx512, avx2, neon and scalar")]
pub struct UnknownKernel;

impl FromStr for Kernel {
    type Err = UnknownKernel;

    /// Reads a kernel's name, or `auto` for the best.
    fn from_str(text: &str) -> Result<Self, UnknownKernel> {
        let is = |name: &str| text.trim().eq_ignore_ascii_case(name);
        let named = Self::ALL.into_iter().find(|kernel| is(kernel.name()));
        named.or_else(|| is("auto").then(Self::best)).ok_or(UnknownKernel)
    }
}

/// A kernel, with the proof that this CPU has it.
#[derive(Clone, Copy, Debug)]
pub(super) enum Backend {
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::Neon),
    Scalar,
}

impl Backend {
    pub fn of(kernel: Kernel) -> Option<Self> {
        match kernel {
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx512 => Level::new().as_avx512().map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx2 => Level::new().as_avx2().map(Self::Avx2),
            #[cfg(target_arch = "aarch64")]
            Kernel::Neon => Level::new().as_neon().map(Self::Neon),
            Kernel::Scalar => Some(Self::Scalar),
            _ => None,
        }
    }

    pub fn kernel(self) -> Kernel {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => Kernel::Avx512,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => Kernel::Avx2,
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => Kernel::Neon,
            Self::Scalar => Kernel::Scalar,
        }
    }

    pub fn best() -> Self {
        Self::of(Kernel::best()).unwrap_or(Self::Scalar)
    }
}

/// Evaluates the first expression with a backend's vector token, or the second with the plain one.
macro_rules! on_backend {
    ($backend:expr, $simd:ident => $vector:expr, $plain:pat => $scalar:expr) => {
        match $backend {
            #[cfg(target_arch = "x86_64")]
            $crate::simulate::simd::Backend::Avx512($simd) => $vector,
            #[cfg(target_arch = "x86_64")]
            $crate::simulate::simd::Backend::Avx2($simd) => $vector,
            #[cfg(target_arch = "aarch64")]
            $crate::simulate::simd::Backend::Neon($simd) => $vector,
            $crate::simulate::simd::Backend::Scalar => {
                let $plain = fearless_simd::Fallback::new();
                $scalar
            }
        }
    };
}

pub(super) use on_backend;

/// The CPU's model where Linux names it, or else its architecture. Cloud machines of several
/// generations share one brand name, so the family and model numbers follow it.
pub fn cpu_name() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let field = |name: &str| {
        let mut pairs = info.lines().filter_map(|line| line.split_once(':'));
        pairs.find(|(key, _)| key.trim() == name).map(|(_, value)| value.trim())
    };
    let brand = field("model name").unwrap_or(std::env::consts::ARCH);
    match field("cpu family").zip(field("model")) {
        Some((family, model)) => format!("{brand} (family {family}, model {model})"),
        None => brand.into(),
    }
}

/// The backends of this CPU, for a test. It says which it has to leave out.
#[cfg(test)]
pub(super) fn backends_to_test() -> Vec<Backend> {
    use std::io::Write;

    let kernels = [Kernel::Avx512, Kernel::Avx2, Kernel::Neon, Kernel::Scalar];
    let test = std::thread::current();
    for kernel in kernels.into_iter().filter(|&kernel| Backend::of(kernel).is_none()) {
        // Unlike `eprintln!`, this is shown for a test that passes.
        let name = test.name().unwrap_or_default();
        writeln!(std::io::stderr(), "{name}: skipping {kernel}, which this CPU lacks").unwrap();
    }
    kernels.into_iter().filter_map(Backend::of).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use fearless_simd::{SimdBase, u16x32};
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    /// Tables of this length, in which ever more entries differ from their index.
    fn check_look_ups<S: InstructionSet, V: Vector<S>>(simd: S, length: u32) {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(length.into());
        let counts = [0, 1, 12, 25, 40, 70, 255, 256, 257].map(|count| length.min(count));
        let in_any_bit = counts.map(|count| (count, V::Lane::of(u32::MAX).into()));
        for (exceptions, bits) in in_any_bit.into_iter().chain(counts.map(|count| (count, 1))) {
            let mut values: Vec<u32> = (0..length).collect();
            for index in rand::seq::index::sample(&mut rng, values.len(), exceptions as usize) {
                values[index] ^= rng.random_range(1..=bits);
            }
            let table = V::Lane::table::<S>(&values);
            for first in (0..length.max(32)).step_by(31) {
                let indexes: Row<V::Lane> =
                    std::array::from_fn(|lane| Lane::of((first + lane as u32) % length));
                let mut found = indexes;
                let vector = V::load(simd, &indexes, 0);
                match V::Lane::small_layers::<S>(&table) {
                    Some(2) if first % 2 == 0 => vector.look_up_small::<2>(&table),
                    Some(_) if first % 2 == 0 => vector.look_up_small::<3>(&table),
                    _ => vector.look_up(&table),
                }
                .store(&mut found, 0);
                for (&index, &found) in indexes.iter().zip(&found).take(V::LEN) {
                    assert_eq!(found.into(), values[index.into() as usize], "{simd:?}, {length}");
                }
            }
        }
    }

    fn check<S: InstructionSet>(simd: S) {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let [a, b] = [(); 2].map(|()| u16x32::from_fn(simd, |_| rng.random()));
        for (lane, &high) in simd.mul_high(a, b).iter().enumerate() {
            assert_eq!(u32::from(high), u32::from(a[lane]) * u32::from(b[lane]) / 65_536);
        }
        for (lane, &byte) in simd.pack(a >> 8, b >> 8).iter().enumerate() {
            let source = if lane % 16 < 8 { a } else { b };
            assert_eq!(u16::from(byte), source[lane / 16 * 8 + lane % 8] >> 8);
        }
        for length in [1, 16, 17, 64, 65, 128, 129, 255, 256] {
            check_look_ups::<S, S::Bytes>(simd, length);
        }
        for length in [7, 257, 1_024, 2_049, 4_096, 4_097] {
            check_look_ups::<S, S::Words>(simd, length);
        }
        check_look_ups::<S, S::Longs>(simd, 300);
    }

    #[test]
    fn every_instruction_set_matches_plain_arithmetic() {
        for backend in backends_to_test() {
            on_backend!(backend, simd => check(simd), plain => check(plain));
        }
    }
}
