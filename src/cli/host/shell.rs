//! Words for shell scripts.

/// One shell word, on one line: Grid Engine would obey a `#$` line even inside quotes.
pub fn quote(text: impl AsRef<std::ffi::OsStr>) -> String {
    let text = text.as_ref();
    match text.to_str().filter(|text| !text.chars().any(char::is_control)).and_then(|text| shlex::try_quote(text).ok())
    {
        Some(quoted) => quoted.into(),
        None => format!("$'{}'", text.as_encoded_bytes().escape_ascii()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quoted_word_is_one_line_and_reaches_the_command_unchanged() {
        for word in ["", "a b", "$(id) `id` $HOME", "it's \"so\"", "one\n#$ -l h_rt=1\r\n", "é\\n\t'!", "*", "~", "A=b"]
        {
            let printed = std::process::Command::new("bash")
                .args(["-c", &format!("printf %s {}", quote(word))])
                .output()
                .unwrap();
            assert_eq!(String::from_utf8(printed.stdout).unwrap(), word);
            assert!(!quote(word).contains(['\n', '\r']));
        }
    }
}
