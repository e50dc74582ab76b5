local Vault = require('vault_lsp.vault')
local setup = require('vault_lsp.setup')

local M = {}

local TIMEOUT_MS = 20000

local function check_binary()
  local program, problem = setup.program(), setup.missing_binary()
  if problem then
    return vim.health.error(problem)
  elseif not program then
    return vim.health.info('the server is started by a function of your configuration')
  end
  local outcome = vim.system({ program, '--version' }, { text = true }):wait(TIMEOUT_MS)
  if outcome.code == 0 then
    vim.health.ok(('%s (%s)'):format(vim.trim(outcome.stdout), vim.fn.exepath(program)))
  else
    vim.health.error(('"%s --version" failed: %s'):format(program, outcome.stderr), 'See :help vault-lsp-install')
  end
end

---@param client vim.lsp.Client
local function check_vault(client)
  vim.health.start('Vault ' .. tostring(client.root_dir))
  local vault, problem = Vault.of(client)
  if not vault then
    return vim.health.error(tostring(problem))
  end
  local answer = client:request_sync('workspace/executeCommand', vault:command_params('vault.status', {}), TIMEOUT_MS)
  local status = answer and answer.result
  if not status then
    return vim.health.error(answer and answer.err and answer.err.message or 'the server does not answer')
  end
  local counts = status.counts
  vim.health.ok(('notes: %d, links: %d, policy: %s'):format(counts.notes, counts.links, status.policy))
  if counts.errors + counts.warnings > 0 then
    vim.health.info(('problems: %d; :Vault check lists them'):format(counts.errors + counts.warnings))
  end
  for _, id in ipairs(status.interrupted) do
    vim.health.warn(('the operation %s was interrupted'):format(id), 'Run :Vault recover')
  end
end

function M.check()
  vim.health.start('Set-up')
  check_binary()
  -- vim.lsp.is_enabled came in a later 0.11.
  if vim.lsp.is_enabled and not vim.lsp.is_enabled(setup.name) then
    vim.health.warn('the server is not enabled', "Add vim.lsp.enable('vault_lsp') to your configuration")
  end
  if vim.fn.executable('git') == 0 then
    vim.health.warn('git is not on your PATH', 'Install it for :Vault checkpoint and the tracked scope')
  end
  local clients = vim.lsp.get_clients({ name = setup.name })
  if #clients == 0 then
    vim.health.info('no server is running; open a note of a vault to start one')
  end
  for _, client in ipairs(clients) do
    check_vault(client)
  end
end

return M
