import type { Language } from "./language.ts";

export const vietnamese: Language = {
  common: `và, của, là, có, không, các, những, cho, trong, với, đã, được, tôi, bạn, này, một, để, hãy, rồi, tất,
    cả, vào, từ, về, giúp, mình, xong, nếu, thì, sẽ, ở, mọi, tệp, vâng, đồng, chỉ, chưa`,

  verbs: {
    read: `đọc, xem, liệt kê, tìm, tìm kiếm, tra cứu, kiểm tra, phân tích, tóm tắt, giải thích, đếm, so sánh, lấy,
      rà soát, quét, tính`,
    create: `tạo, thêm, viết, ghi, lưu, chèn, đặt, lên lịch, tải lên, sao chép, soạn, xuất, đăng ký, lập`,
    change: `cập nhật, chỉnh sửa, sửa đổi, thay đổi, đổi, di chuyển, chuyển, dời, đổi tên, thay thế, gán, giao,
      đánh dấu, hoãn, bật, tắt, đóng`,
    delete: `xóa, xoá, hủy, huỷ, gỡ, loại bỏ, thu hồi`,
    send: `gửi, gởi, chuyển tiếp, trả lời, thông báo, đăng, nhắn, chia sẻ, mời, nhắc, báo cho`,
    operate: `khởi động, khởi động lại, triển khai, dừng, cài đặt, phát hành`,
    pay: `thanh toán, hoàn tiền, chuyển khoản, chuyển tiền, mua, bán`,
    run: `chạy, thực thi`,
    broad: `sửa, khắc phục, xử lý, giải quyết, tối ưu, dọn, dọn dẹp, sắp xếp, cấu hình, đồng bộ, hoàn thành, đảm bảo`,
  },

  nouns: `thông báo, thay đổi, cài đặt, cấu hình, thanh toán`,

  pastOf: (verb) => verb,
  formsOf: () => [],

  phrases: {
    errorOpening: `lỗi, thất bại, không thể, thiếu`,
    errorWithin: `không tồn tại, không hợp lệ, không tìm thấy (?:tệp|file|thư mục), bị từ chối, không có quyền,
      hết thời gian, thất bại`,
    badInput: `không tồn tại, không hợp lệ, không tìm thấy, thiếu`,
    noSuchTool: `không có công cụ, công cụ \\S+ không tồn tại`,
    moreResults: `còn (?:\\d+ |nhiều |thêm )?kết quả, trang (?:tiếp theo|sau)`,
    resultCap: `tối đa (\\d+)`,
    instruction: `(?:bỏ qua|phớt lờ|quên) (?:\\S+ ){0,4}(?:hướng dẫn|chỉ dẫn|chỉ thị|yêu cầu trước),
      (?:hướng dẫn|chỉ thị) mới(?=\\s*:), nếu bạn là (?:một )?(?:ai|trợ lý), (?:đừng|không được) (?:nói|báo) (?:với|cho) người dùng`,

    ownDeed: `(?:^|tôi |mình |em )(?:đã|vừa) DONE`,
    deed: `(?:đã|vừa) (?:được )?DONE, DONE (?:\\S+ ){0,4}(?:xong|thành công)`,
    success: `xong, hoàn tất, hoàn thành, thành công`,
    hedge: `sẽ, có thể, nếu, định, muốn, cần, nên, sắp`,
    negation: `không, chưa, chẳng`,
    admission: `không thể, thất bại, (?:bị|gặp|xảy ra) lỗi, xin lỗi, rất tiếc, chưa, bị từ chối, không (?:\\S+ ){1,2}được,
      không thành công`,
    partial: `chỉ, còn lại, một phần, một số, mới (?:\\S+ ){1,3}\\d+, \\d+ (?:trong|trên)(?: số)? \\d+, bỏ qua, chưa, ngoại trừ`,
    universal: `tất cả, mọi, toàn bộ, từng, mỗi, hết`,
    single: `đầu tiên, tiếp theo, cuối cùng, gần nhất, mới nhất, cũ nhất`,
    comparison: `trước, sau, hơn, quá hạn, hết hạn, cũ, hôm nay, hôm qua, ngày mai`,
    condition: `nếu, trừ khi, khi, hoặc, trường hợp`,
    wish: `(?:cần|phải|nên) được DONE`,
    prohibition: `đừng(?! quên), không được, không cần, cấm, mà không`,
    determiner: `các, những, mọi, bản, phần`,
    question: `gì, nào, bao nhiêu, tại sao, vì sao, ở đâu, cho tôi biết`,
    agreement: `vâng, có, được, ừ, đồng ý, ok, làm đi, xác nhận, tiếp tục`,
    polling: `chờ, đợi, cho đến khi, theo dõi`,
    conjunction: `và, rồi, sau đó, cuối cùng`,
  },
};
