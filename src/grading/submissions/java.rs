//! Finding a Java file's public class and the class to run. Java wants a source file named after its public class,
//! whatever the student called the file.

/// The names that a source file needs.
#[derive(Debug, PartialEq, Eq)]
pub struct Names {
    /// The class that the file has to be named after, if any.
    pub public: Option<String>,
    /// The class to run, with its package.
    pub main: String,
}

/// Splits Java source into words and single punctuation characters, and skips comments, strings and character literals.
fn tokens(mut text: &str) -> Vec<&str> {
    let is_word = |character: char| character.is_alphanumeric() || matches!(character, '_' | '$' | '.');
    let skipped = [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        if let Some((open, close)) = skipped.into_iter().find(|(open, _)| text.starts_with(open)) {
            let mut rest = text[open.len()..].chars();
            while !rest.as_str().starts_with(close)
                && let Some(character) = rest.next()
            {
                if character == '\\' && open == close {
                    rest.next();
                }
            }
            text = rest.as_str().strip_prefix(close).unwrap_or_default();
            continue;
        }
        let token;
        (token, text) = text.split_at(if is_word(first) {
            text.find(|next| !is_word(next)).unwrap_or(text.len())
        } else {
            first.len_utf8()
        });
        tokens.extend((!first.is_whitespace()).then_some(token));
    }
    tokens
}

/// Finds the public class, and the class to run. `stem` is the name of the student's file, without its extension. Of
/// several classes with a `main`, this prefers the class named `stem`, then `Main`, then the public class, then the
/// first.
pub fn names(source: &str, stem: &str) -> Names {
    let (mut package, mut public, mut with_main, mut current) = (None, None, Vec::new(), None);
    let (mut depth, mut is_public) = (0, false);
    for pair in tokens(source).windows(2) {
        match (depth, pair[0], pair[1]) {
            (_, "{", _) => depth += 1,
            (_, "}", _) => depth -= 1,
            (0, "package", name) => package = Some(name),
            (0, "public", _) => is_public = true,
            (0, "class" | "enum" | "interface" | "record", name) => {
                current = Some(name);
                public = public.or(std::mem::take(&mut is_public).then_some(name));
            }
            // A compact source file has its methods outside any class. Its class is named after the file.
            (0, "void", "main") => {
                let is_name = stem.starts_with(char::is_alphabetic) && stem.chars().all(char::is_alphanumeric);
                let class = if is_name { stem } else { "Main" };
                return Names { public: Some(class.to_owned()), main: class.to_owned() };
            }
            (1, "void", "main") => with_main.extend(current),
            _ => {}
        }
    }
    let preferred = [stem, "Main"].into_iter().chain(public).find(|name| with_main.contains(name));
    let class = preferred.or(with_main.first().copied()).or(public).unwrap_or("Main");
    Names {
        public: public.map(str::to_owned),
        main: package.map_or(class.to_owned(), |package| format!("{package}.{class}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_literals_and_inner_classes_are_not_taken_for_the_public_class() {
        let source = r#"package a.b; // public class No
            /* public class Nor */ class Helper { public class Inner {} String s = "} public class \" X"; char c = '}'; }
            public final class Sol<T> { public static void main(String[] args) {} }"#;
        assert_eq!(names(source, "x"), Names { public: Some("Sol".into()), main: "a.b.Sol".into() });
    }

    #[test]
    fn without_a_public_class_the_one_with_main_is_run() {
        assert_eq!(
            names("class A {} class B { static public void main(String[] a) {} }", "x"),
            Names { public: None, main: "B".into() }
        );
    }
}
