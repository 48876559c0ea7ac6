-- The defaults that `vim.lsp.config('irls', ...)` extends. With no root, one server sees every open file.
return {
  cmd = { 'irls', '--stdio' },
  filetypes = { 'llvm' },
  capabilities = { experimental = { irlsStatus = true } },
  commands = {
    -- From a lens or a code action. The plug-in keeps the output, which Neovim would drop.
    ['irls.runTest'] = function(command, context)
      require('irls.test').run(context.bufnr, command.arguments[1].line)
    end,
  },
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
