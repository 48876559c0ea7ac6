local t = ...

local function listed()
  local texts = vim.tbl_map(function(item)
    return item.text:match('^[^:]*')
  end, vim.fn.getloclist(0))
  vim.cmd.wincmd('p')
  return texts
end

local function sides()
  local found = {}
  for _, window in ipairs(vim.api.nvim_tabpage_list_wins(0)) do
    if vim.wo[window].diff then
      local lines = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true)
      table.insert(found, { window = window, title = vim.wo[window].winbar, text = table.concat(lines, '\n') })
    end
  end
  return unpack(found)
end

vim.lsp.config('irls', { settings = { irls = { llvmBin = vim.env.LLVM_BIN } } })
t.open(vim.fs.joinpath(vim.fs.dirname(vim.env.DRIVER), 'stores.ll'))
vim.cmd('IrlsHistory')
t.contains(table.remove(t.notices), 'not a pass dump')
vim.cmd('IrlsPasses nonsense')
t.contains(table.remove(t.notices), "unknown pass name 'nonsense'")

t.go('%5 = mul')
vim.cmd('IrlsPasses function(sroa,adce,adce,dse,instcombine)')
t.wait_for_status('up to date')
t.contains(vim.fn.getline('.'), 'define i32 @overwrite')
local dump = vim.api.nvim_get_current_win()

vim.cmd('IrlsHistory')
t.equal(listed(), { 'SROAPass', 'DSEPass', 'InstCombinePass' })
vim.cmd('IrlsHistory facts')
t.equal(listed()[1], 'At the start')
t.go('store i32 41')
vim.cmd('IrlsHistory instruction')
t.equal(listed(), { 'There at the start', 'Changed by SROAPass', 'Removed by DSEPass' })

vim.cmd('llast | lclose')
vim.cmd('IrlsHistory diff')
local before, after = sides()
t.equal({ before.title, after.title }, { '@overwrite before DSEPass', '@overwrite after DSEPass' })
t.equal({ t.has(before.text, 'store i32 41'), t.has(after.text, 'store i32 41') }, { true, false })

vim.api.nvim_set_current_win(after.window)
t.keys(']]')
t.contains(select(2, sides()).text, 'shl i32')
t.keys(']]')
t.equal(table.remove(t.notices), 'No later pass changed @overwrite.')
t.keys('2[[')
t.equal(sides().title, '@overwrite before SROAPass')
t.keys('q')
t.equal(vim.api.nvim_tabpage_list_wins(0), { dump })

t.keys('<Plug>(irls-next-change)')
t.equal(table.remove(t.notices), 'DSEPass: 1 removed')

vim.cmd('IrlsHistory fold')
local quiet = t.line('ADCEPass on overwrite')
t.equal(vim.fn.foldtextresult(quiet), '; 2 sections with no change')
t.equal(vim.fn.foldclosed(t.line('DSEPass on overwrite')), -1)
