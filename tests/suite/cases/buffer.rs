//! A buffer that `warpbook launch --save` wrote. Every type of element is read as `f64`, so one comparison serves.

pub struct Saved {
    pub values: Vec<f64>,
    /// The error that its type is allowed. Integers must be exact.
    pub relative_tolerance: f64,
}

pub fn read(path: &str) -> Saved {
    let file = std::fs::File::open(path).unwrap_or_else(|why| panic!("{path}: {why}"));
    let file = npyz::NpyFile::new(file).unwrap();
    macro_rules! saved {
        ($type:ty, $tolerance:expr) => {
            Saved {
                values: file.into_vec::<$type>().unwrap().into_iter().map(|value| value as f64).collect(),
                relative_tolerance: $tolerance,
            }
        };
    }
    match file.dtype().descr().trim_matches(['\'', '<', '|']) {
        "f4" => saved!(f32, 1e-5),
        "f8" => Saved { values: file.into_vec().unwrap(), relative_tolerance: 1e-12 },
        "i1" => saved!(i8, 0.0),
        "u1" => saved!(u8, 0.0),
        "i2" => saved!(i16, 0.0),
        "u2" => saved!(u16, 0.0),
        "i4" => saved!(i32, 0.0),
        "u4" => saved!(u32, 0.0),
        "i8" => saved!(i64, 0.0),
        "u8" => saved!(u64, 0.0),
        other => panic!("a buffer of {other}"),
    }
}
