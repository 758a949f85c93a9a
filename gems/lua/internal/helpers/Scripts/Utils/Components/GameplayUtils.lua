local connectMany = require("Scripts.Utils.Components.MultiHandlers")

return { ConnectMultiHandlers = connectMany(GameplayNotificationBus) }
