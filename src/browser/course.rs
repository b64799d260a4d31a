//! What a site carries of the course: launches, with the values that they should give.
//!
//! A browser cannot load an author's C. So the site's build runs it, and stores what it gave.

use crate::element::{Scalar, mix};
use crate::judge::{self, Case, Reference, Spec};
use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// In JSON it is base64.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Bytes(pub Vec<u8>);

impl TryFrom<String> for Bytes {
    type Error = base64::DecodeError;

    fn try_from(text: String) -> Result<Bytes, Self::Error> {
        BASE64_STANDARD.decode(text).map(Bytes)
    }
}

impl From<Bytes> for String {
    fn from(bytes: Bytes) -> String {
        BASE64_STANDARD.encode(bytes.0)
    }
}

/// A kernel exercise, with its reference's answer to every case that the judge may try.
#[derive(Serialize, Deserialize)]
pub struct Exercise {
    pub(super) spec: Spec,
    pub(super) seed: u64,
    /// By a digest of the case's inputs. Only the outputs' entries have any bytes.
    expected: BTreeMap<String, Vec<Bytes>>,
}

impl Exercise {
    pub fn record(spec: &Spec, reference: &dyn Reference, seed: u64) -> Result<Exercise> {
        let mut expected = BTreeMap::new();
        for case in judge::cases(spec, seed)? {
            let mut outputs = Vec::new();
            for (bytes, input) in reference.expected(&case)?.into_iter().zip(&case.inputs) {
                outputs.push(Bytes(if input.argument.output { bytes } else { Vec::new() }));
            }
            expected.insert(digest(&case), outputs);
        }
        Ok(Exercise { spec: spec.clone(), seed, expected })
    }
}

impl Reference for Exercise {
    fn expected(&self, case: &Case) -> Result<Vec<Vec<u8>>> {
        let outputs = self.expected.get(&digest(case));
        let outputs = outputs.with_context(|| format!("this site has no expected values for {}", case.describe()))?;
        Ok(outputs.iter().map(|bytes| bytes.0.clone()).collect())
    }
}

/// The same on 32 and 64 bits, as the standard library's hashes are not.
fn digest(case: &Case) -> String {
    let mut digest = 0;
    for input in &case.inputs {
        digest = mix(digest, input.bytes.len() as u64);
        for chunk in input.bytes.chunks(4) {
            digest = mix(digest, chunk.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)));
        }
    }
    format!("{digest:016x}")
}

/// One launch, as `warpbook launch` would be told it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Launch {
    pub kernel: String,
    /// One to three sizes each.
    pub grid: Vec<i64>,
    pub block: Vec<i64>,
    /// Bytes of dynamic shared memory.
    #[serde(default)]
    pub shared: u64,
    /// A [`Word`](super::Word) for each parameter.
    pub arguments: Vec<String>,
}

/// A launch that a lesson makes.
#[derive(Serialize, Deserialize)]
pub struct Replay {
    pub launch: Launch,
    /// The author's words about it.
    pub note: Option<String>,
    pub expected: Option<Expected>,
    pub detail: Detail,
}

/// How the cost of each line and the pictures start out.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Detail {
    #[default]
    Folded,
    Open,
}

#[derive(Serialize, Deserialize)]
pub struct Expected {
    pub outputs: Vec<Output>,
    /// The error that is allowed, as a share of the value, or in itself for values below 1.
    pub tolerance: f64,
    /// The width, if the outputs are matrices.
    pub columns: Option<usize>,
}

/// What one buffer should hold after the launch. NaN stands where any value will do.
#[derive(Serialize, Deserialize)]
pub struct Output {
    /// Its place among the arguments.
    pub index: usize,
    pub scalar: Scalar,
    pub bytes: Bytes,
}
