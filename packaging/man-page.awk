# Turns --help into roff. An indented line is a term, two spaces or more, and its meaning.
{
    gsub(/\\/, "\\e")
    gsub(/-/, "\\-")
}
/^$/ {
    print ".PP"
    next
}
/^  [^ ]/ {
    line = substr($0, 3)
    gap = match(line, /  +/) ? RSTART : length(line) + 1
    print ".TP\n\\fB" substr(line, 1, gap - 1) "\\fR"
    $0 = substr(line, gap)
}
{
    sub(/^ +/, "")
    print "\\&" $0
}
