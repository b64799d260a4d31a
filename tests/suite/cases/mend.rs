//! The advice that a faulty case must get, and the change that follows it. They end the case's file.
//!
//! ```text
//! // advice: use < in place of <=
//! // mend: i <= n => i < n
//! ```
//!
//! `advice` is a part of the first finding's help. Each `mend` replaces text that the case has exactly once, in its
//! kernel or its launch. The mended case must be clean, and give the buffers of any `// result:` lines.

#[derive(Clone)]
pub struct Mend {
    pub advice: Vec<String>,
    pub source: String,
}

impl Mend {
    pub fn parse(source: &str) -> Result<Option<Mend>, String> {
        let Some(start) = source.find("// advice:") else {
            return if source.contains("// mend:") { Err("`// mend:` needs `// advice:`".into()) } else { Ok(None) };
        };
        let (faulty, ending) = source.split_at(start);
        let mut mend = Mend { advice: Vec::new(), source: faulty.into() };
        for line in ending.lines() {
            if let Some(advice) = line.strip_prefix("// advice: ") {
                mend.advice.push(advice.into());
            } else if let Some(change) = line.strip_prefix("// mend: ") {
                mend.apply(change)?;
            }
        }
        if mend.source == faulty { Err("`// advice:` needs `// mend:`".into()) } else { Ok(Some(mend)) }
    }

    fn apply(&mut self, change: &str) -> Result<(), String> {
        let (old, new) = change.split_once(" =>").ok_or_else(|| format!("`{change}` should be `old => new`"))?;
        let count = self.source.matches(old).count();
        if count != 1 {
            return Err(format!("`{old}` should be there once, and is there {count} times"));
        }
        self.source = self.source.replace(old, new.trim_start());
        Ok(())
    }
}
