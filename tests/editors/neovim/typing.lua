local t = ...

local typed = {
  'define i32 @put(ptr %where, i32 %what) {',
  'entry:',
  '  br label %loop',
  'loop:',
  '  switch i32 %what, label %loop [',
  '    i32 0, label %loop.end',
  '  ]',
  'loop.end: ; done',
  '  %r = ad i32 %what, 1',
  '  ret i32 %r',
  '}',
}

local function type_and_mend()
  t.wait_for_status('up to date')
  t.keys('i' .. table.concat(vim.tbl_map(vim.trim, typed), '<CR>') .. '<Esc>')
  t.equal(vim.fn.getline(1, '$'), typed)
  t.wait_for_remark('%r = ad', 'syntax')
  t.go('%r = ad', 'ad')
  t.act('`add`')
  t.wait_for_hint('define', 'captures(none)')
  t.wait_for_status('up to date')
end

-- Neither buffer has a file.
vim.cmd('enew | setfiletype llvm')
type_and_mend()
vim.cmd.write()
t.equal({ t.notices, vim.bo.modified }, { { 'E32: No file name' }, true })
vim.cmd.write('named.ll')
t.equal({ vim.fn.expand('%'), vim.bo.modified }, { 'named.ll', false })
t.keys('ggwcwwhat<Esc>')
t.wait_for_remark('define', 'syntax')
vim.cmd.write()
t.equal(vim.fn.readfile('named.ll'), vim.fn.getline(1, '$'))
vim.cmd('edit! new.ll')
type_and_mend()

t.keys('Gkk') -- The signature marks the argument that is being typed.
vim.fn.append('.', '  call i32 @put(ptr null, i32 0)')
t.go('call i32 @put', '0')
vim.lsp.buf.signature_help()
t.wait('the current parameter', function()
  local window = vim.b.lsp_floating_preview
  local buffer = window and vim.api.nvim_win_get_buf(window)
  return buffer
    and vim.iter(vim.api.nvim_buf_get_extmarks(buffer, -1, 0, -1, { details = true })):any(function(mark)
      local marked = mark[4].hl_group == 'LspSignatureActiveParameter'
      return marked and vim.api.nvim_buf_get_text(buffer, mark[2], mark[3], mark[2], mark[4].end_col, {})[1] == 'i32 %what'
    end)
end)
