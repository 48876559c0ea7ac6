-- The defaults that `vim.lsp.config('irls', ...)` extends. With no root, one server sees every open file.
return {
  cmd = { 'irls', '--stdio' },
  filetypes = { 'llvm' },
  capabilities = { experimental = { irlsStatus = true } },
  handlers = {
    ['irls/status'] = function(_, status)
      require('irls').record_status(status)
    end,
  },
}
