; REFUSED: already says
define void @f() naked {
  unreachable
}
