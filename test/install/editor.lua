-- Run in the sample vault: the vault-lsp on PATH must serve Neovim's own client, with no plugin.
local patience = 30000

vim.lsp.config('vault-lsp', { cmd = { 'vault-lsp' }, filetypes = { 'markdown' }, root_markers = { '.obsidian' } })
vim.lsp.enable('vault-lsp')
vim.cmd.edit('Home.md')

assert(
  vim.wait(patience, function()
    return vim.iter(vim.diagnostic.get(0)):any(function(diagnostic)
      return diagnostic.code == 'ambiguous-link'
    end)
  end),
  'no diagnostic for the ambiguous link'
)

assert(vim.fn.search('\\[\\[Kiln', 'e') > 0, 'Home.md has no link to Kiln')
vim.lsp.buf.definition()
assert(
  vim.wait(patience, function()
    return vim.endswith(vim.api.nvim_buf_get_name(0), 'Pottery/Kiln.md')
  end),
  'definition did not open Pottery/Kiln.md'
)
