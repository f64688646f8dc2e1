using System;

namespace Agro
{
/// <summary>What goes wrong beyond a bad argument, use after Dispose, or a timeout.</summary>
public class AgroException : Exception
{
    public Status Status { get; }

    internal AgroException(string message, Status status) : base(message)
    {
        Status = status;
    }
}

/// <summary>The cluster refused a whole batch, a question or an order.</summary>
public sealed class RefusedException : AgroException
{
    public Reason Reason { get; }

    internal RefusedException(Reason reason, string detail) : base($"{reason}: {detail}", Status.Ok)
    {
        Reason = reason;
    }
}

/// <summary>A batch was meant for a world that is gone, or it is unknown whether it applied.</summary>
public sealed class LostException : AgroException
{
    public bool MayHaveApplied { get; }

    internal LostException(string message, bool mayHaveApplied) : base(message, Status.Ok)
    {
        MayHaveApplied = mayHaveApplied;
    }
}
}
