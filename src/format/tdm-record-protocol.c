/* SPDX-License-Identifier: MIT */

#include "tdm-record-protocol.h"

#include <errno.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

typedef int32_t Descriptors[2];

typedef union
{
  struct cmsghdr header;
  char bytes[CMSG_SPACE (sizeof (Descriptors))];
} Control;

static int
open_socket (const char *name, bool listens)
{
  struct sockaddr_un address = { .sun_family = AF_UNIX };
  size_t length = strnlen (name, sizeof address.sun_path - 1);
  socklen_t size = offsetof (struct sockaddr_un, sun_path) + 1 + length;
  int fd = socket (AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);

  if (fd < 0)
    return -1;
  memcpy (address.sun_path + 1, name, length);
  if (listens && bind (fd, (struct sockaddr *) &address, size) == 0 && listen (fd, SOMAXCONN) == 0)
    return fd;
  if (!listens && connect (fd, (struct sockaddr *) &address, size) == 0)
    return fd;

  int error = errno;

  close (fd);
  errno = error;
  return -1;
}

/* Closes the socket unless its other end is this user's or root's, since anyone can use an abstract name. */
static int
check_peer (int fd, uint32_t *process_id)
{
  struct ucred peer;

  if (fd < 0)
    return -1;
  if (getsockopt (fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){ sizeof peer }) == 0
      && (peer.uid == geteuid () || peer.uid == 0))
    {
      *process_id = peer.pid;
      return fd;
    }
  close (fd);
  return -1;
}

int
tdm_launcher_listen (const char *name)
{
  return open_socket (name, true);
}

int
tdm_launcher_connect (const char *name)
{
  return check_peer (open_socket (name, false), &(uint32_t){ 0 });
}

int
tdm_launcher_accept (int listener, uint32_t *process_id)
{
  return check_peer (accept4 (listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK), process_id);
}

int32_t
tdm_process_get_parent (int32_t process_id)
{
  static const char key[] = "PPid:";
  char line[256];
  int32_t parent = 0;

  snprintf (line, sizeof line, "/proc/%d/status", process_id);

  FILE *status = fopen (line, "re");

  if (status == NULL)
    return 0;
  while (parent == 0 && fgets (line, sizeof line, status) != NULL)
    if (strncmp (line, key, strlen (key)) == 0)
      parent = (int32_t) strtol (line + strlen (key), NULL, 10);
  fclose (status);
  return parent;
}

bool
tdm_announcement_send (const TdmAnnouncement *self, int socket)
{
  Control control = { .header = { .cmsg_len = CMSG_LEN (sizeof (Descriptors)),
                                  .cmsg_level = SOL_SOCKET,
                                  .cmsg_type = SCM_RIGHTS } };
  struct msghdr message = { .msg_iov = &(struct iovec){ .iov_base = (void *) self, .iov_len = sizeof *self },
                            .msg_iovlen = 1,
                            .msg_control = &control,
                            .msg_controllen = self->error == 0 ? sizeof control : 0 };

  memcpy (CMSG_DATA (&control.header), (Descriptors){ self->file_fd, self->backlog_fd },
          sizeof (Descriptors));
  return sendmsg (socket, &message, MSG_NOSIGNAL) == sizeof *self;
}

TdmReceipt
tdm_announcement_receive (TdmAnnouncement *self, int socket)
{
  Control control = { 0 };
  Descriptors fds = { -1, -1 };
  struct msghdr message = { .msg_iov = &(struct iovec){ .iov_base = self, .iov_len = sizeof *self },
                            .msg_iovlen = 1,
                            .msg_control = &control,
                            .msg_controllen = sizeof control };
  ssize_t got = recvmsg (socket, &message, MSG_CMSG_CLOEXEC);

  if (got < 0 && (errno == EAGAIN || errno == EINTR))
    return TDM_NOTHING_YET;
  if (got != sizeof *self)
    return TDM_HUNG_UP;

  if (control.header.cmsg_len == CMSG_LEN (sizeof fds))
    memcpy (fds, CMSG_DATA (&control.header), sizeof fds);
  else if (self->error == 0)
    self->error = EMFILE;
  self->file_fd = fds[0];
  self->backlog_fd = fds[1];
  self->path[sizeof self->path - 1] = self->displaced[sizeof self->displaced - 1] = '\0';
  return TDM_RECEIVED;
}
