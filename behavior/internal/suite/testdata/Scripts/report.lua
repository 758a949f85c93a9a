return function(...) ReportBus.Broadcast.OnReport(string.format(...)) end
