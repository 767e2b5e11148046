use super::*;

#[test]
fn the_forms_that_agents_type_parse() {
    for text in [
        "",
        "a=1 b+=2 c=(x 'y z') cmd arg 2>&1 >out <in &>all & next # comment",
        "if a; then b; elif c; then d; else e; fi >log",
        "for x in a b\ndo echo $x; done; for ((i=0; i<3; i++)); do :; done",
        "while read -r a b; do echo \"${a%.*} ${#b} ${c:-$(d)}\"; done < <(ls)",
        "x=$(case $y in a|b) echo 1;; (c) ;; *) echo 2; esac)",
        "f() { g; }; function h { f; }; ((n += 1)); echo $((1 + (2 * 3)))",
        "((cd a; b) | c); time (a && b); ! [[ $a =~ ^(x|y)$ && -f b ]]",
        "cat <<A <<-'B' |\none $x\nA\n\t`two\n\tB\nwc",
        "git commit -m \"$(cat <<'EOF'\nit's (odd\nEOF\n)\"",
        "echo `a \\`b\\`` $'it\\'s' $ a#b {a,b} !(x|y) 99999999999>x",
        "declare -A m=([a]=1\n[b]=2); select s in a; do break; done",
    ] {
        assert!(parse(text).is_whole, "{text}");
    }
}

#[test]
fn broken_text_is_not_whole() {
    for text in
        ["if then fi ((", "a |", "echo 'x", "echo \"$(a\"", "a && && b", "{ a }", "a; ; b", "f(x)"]
    {
        assert!(!parse(text).is_whole, "{text}");
    }
}

#[test]
fn lines_before_an_error_are_kept() {
    assert_eq!(parse("a\nb\n)").list.len(), 2);
}

#[test]
fn deep_nesting_is_refused() {
    for opener in ["$(", "(", "${a:-", "\"$(", "$((", "{ ", "a=(", "<(", "f()"] {
        assert!(!parse(&opener.repeat(100_000)).is_whole, "{opener}");
    }
}
