package lsp

import (
	"go.lsp.dev/protocol"
)

// register asks for the notifications that a client sends only on request.
func (s *session) register() {
	var wanted []protocol.Registration
	if isSet(orZero(orZero(s.can.Workspace).DidChangeConfiguration).DynamicRegistration) {
		wanted = append(wanted, protocol.Registration{Method: protocol.MethodWorkspaceDidChangeConfiguration})
	}
	if s.wantsFileEvents() {
		wanted = append(wanted, protocol.Registration{
			Method:          protocol.MethodWorkspaceDidChangeWatchedFiles,
			RegisterOptions: protocol.LSPAny(`{"watchers":[{"globPattern":"**/*"}]}`),
		})
	}
	for i := range wanted {
		wanted[i].ID = wanted[i].Method
	}
	if len(wanted) > 0 {
		go func() {
			if err := s.client.RegisterCapability(s.ctx, &protocol.RegistrationParams{Registrations: wanted}); err != nil {
				s.log("the client refused to send notifications: " + err.Error())
			}
		}()
	}
}
