-- The defaults that `vim.lsp.config('irls', ...)` extends. With no root, one server sees every open file.
return {
  cmd = { 'irls', '--stdio' },
  filetypes = { 'llvm' },
  capabilities = { experimental = { irlsStatus = true } },
  handlers = {
    ['irls/status'] = function(_, status)
      require('irls').record_status(status)
    end,
    -- Neovim prints each edit's label, and two of them make a hit-enter prompt in the middle of a counted move.
    ['workspace/applyEdit'] = function(failure, request, context)
      return vim.lsp.handlers['workspace/applyEdit'](failure, { edit = request.edit }, context)
    end,
  },
}
