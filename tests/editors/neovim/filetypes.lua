local t = ...

vim.lsp.enable('irls', false)
for index, case in ipairs({
  { 'llvm', {} },
  { 'llvm', { '%pair = type { i8, i8 }' } },
  { 'llvm', { 'define i8 @f() {', '%option = add i8 1, 2', 'ret i8 %option', '}' } },
  { 'lex', { '/* A scanner; it counts words. */', '%option noyywrap', '%%' } },
  { 'lex', { '%{', '#include <string>', '%}' } },
  { 'lifelines', { '/*', ' * @progname ancestors.ll', ' */' } },
}) do
  vim.fn.writefile(case[2], index .. '.ll')
  vim.cmd.edit(index .. '.ll')
  t.equal({ vim.bo.filetype, case[2] }, case)
end
t.equal(vim.filetype.match({ filename = 'unopened.ll' }), 'llvm')
